/* SPDX-License-Identifier: MIT */

#include "app-flame-query.h"

#include <glib/gi18n.h>

static void
clear_step (gpointer data)
{
  AppStep *step = data;

  g_free (step->name);
  g_free (step->value);
}

GArray *
app_steps_new (void)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (AppStep));

  g_array_set_clear_func (steps, clear_step);
  return steps;
}

void
app_steps_add (GArray *steps, AppStepKind kind, const char *name, const char *value)
{
  for (guint i = steps->len; i-- > 0;)
    {
      const AppStep *step = &g_array_index (steps, AppStep, i);

      if (step->kind == kind && g_str_equal (step->name, name) &&
          g_strcmp0 (step->value, value) == 0)
        return;
      if (step->kind == kind && kind == APP_STEP_GROUP)
        g_array_remove_index (steps, i);
    }
  g_array_append_vals (steps, &(AppStep){ kind, g_strdup (name), g_strdup (value) }, 1);
}

char *
app_step_describe (const AppStep *step)
{
  switch (step->kind)
    {
    case APP_STEP_LABEL:
      return *step->value != '\0' ? g_strdup_printf ("%s = %s", step->name, step->value)
                                  : g_strdup_printf (_ ("Without %s"), step->name);
    case APP_STEP_GROUP:
      return g_strdup_printf (_ ("Grouped by %s"), step->name);
    case APP_STEP_FOCUS:
      return g_strdup_printf (_ ("Focus: %s"), step->name);
    default:
      return g_strdup_printf (_ ("Hidden: %s"), step->name);
    }
}

TraceryFilter *
app_flame_query_dup_filter (const AppFlameQuery *query)
{
  TraceryFilter *filter = tracery_filter_new ();

  for (guint i = 0; i < query->steps->len; i++)
    {
      const AppStep *step = &g_array_index (query->steps, AppStep, i);

      if (step->kind == APP_STEP_LABEL)
        tracery_filter_add_label (filter, step->name, step->value);
    }
  return filter;
}

void
app_flame_query_clear (AppFlameQuery *query)
{
  g_clear_pointer (&query->steps, g_array_unref);
  app_release (g_steal_pointer (&query->profile));
  app_release (g_steal_pointer (&query->tree));
  app_release (g_steal_pointer (&query->shown));
  g_clear_object (&query->functions);
}

static void
free_query (gpointer query)
{
  app_flame_query_clear (query);
  g_free (query);
}

/* Puts a tree in place of the one that it was made from, and gives whether there is one. */
static gboolean
replace (TraceryCallTree **tree, TraceryCallTree *next)
{
  g_clear_object (tree);
  return (*tree = next) != NULL;
}

static TraceryCallTree *
weigh (const AppFlameQuery *query, const AppInput *input, GCancellable *cancellable, GError **error)
{
  const char *group_by = NULL;

  if (query->profile == NULL)
    return tracery_document_compute_call_tree (input->document, query->by, input->filter,
                                               cancellable, error);

  for (guint i = 0; i < query->steps->len; i++)
    if (g_array_index (query->steps, AppStep, i).kind == APP_STEP_GROUP)
      group_by = g_array_index (query->steps, AppStep, i).name;
  return tracery_profile_compute_call_tree (query->profile, group_by, input->filter, cancellable,
                                            error);
}

static gpointer
answer (AppInput *input, GCancellable *cancellable, GError **error)
{
  AppFlameQuery *query = input->data;
  gboolean done = replace (&query->tree, weigh (query, input, cancellable, error));

  for (guint i = 0; done && i < query->steps->len; i++)
    {
      const AppStep *step = &g_array_index (query->steps, AppStep, i);

      if (step->kind == APP_STEP_FOCUS)
        done = replace (&query->tree,
                        tracery_call_tree_focus (query->tree, step->name, cancellable, error));
      else if (step->kind == APP_STEP_HIDE)
        done = replace (&query->tree,
                        tracery_call_tree_hide (query->tree, step->name, cancellable, error));
    }
  if (!done || (query->folds && !replace (&query->tree, tracery_call_tree_fold_recursion (
                                                            query->tree, cancellable, error))))
    return NULL;
  if ((query->functions = tracery_call_tree_list_functions (query->tree, cancellable, error)) ==
      NULL)
    return NULL;

  query->shown = query->inverts ? tracery_call_tree_invert (query->tree, cancellable, error)
                                : g_object_ref (query->tree);
  return query->shown != NULL ? tracery_flame_graph_new (query->shown, cancellable, error) : NULL;
}

void
app_flame_query_start (const AppFlameQuery *query,
                       AppJob *job,
                       gpointer owner,
                       AppDoneFunc done,
                       TraceryDocument *document,
                       TraceryFilter *filter)
{
  AppFlameQuery *copy = g_new0 (AppFlameQuery, 1);

  copy->by = query->by;
  copy->folds = query->folds;
  copy->inverts = query->inverts;
  copy->steps = app_steps_new ();
  g_set_object (&copy->profile, query->profile);
  for (guint i = 0; i < query->steps->len; i++)
    {
      const AppStep *step = &g_array_index (query->steps, AppStep, i);

      app_steps_add (copy->steps, step->kind, step->name, step->value);
    }
  app_job_start (
      job, owner, answer, done,
      &(AppInput){ .document = document, .filter = filter, .data = copy, .data_free = free_query });
}
