/* SPDX-License-Identifier: MIT */

#include "app-compare-query.h"

#include "core/app-text.h"

#include <glib/gi18n.h>
#include <math.h>

static void
free_query (gpointer data)
{
  AppCompareQuery *query = data;

  for (int side = 0; side < APP_N_SIDES; side++)
    {
      app_release (query->documents[side]);
      app_release (query->profiles[side]);
      app_release (query->lines[side]);
      app_release (query->shown[side]);
      g_clear_object (&query->filters[side]);
    }
  g_clear_object (&query->comparison);
  g_free (query);
}

static guint
count_steps (TraceryComparison *comparison, int side)
{
  return comparison == NULL || !tracery_comparison_get_per_step (comparison) ? 0
         : side == APP_BEFORE ? tracery_comparison_get_n_steps_before (comparison)
                              : tracery_comparison_get_n_steps_after (comparison);
}

static gboolean
scale (TraceryCallTree **tree, double factor, GCancellable *cancellable, GError **error)
{
  g_autoptr (TraceryCallTree) unscaled = g_steal_pointer (tree);

  *tree = factor == 1 ? g_object_ref (unscaled)
                      : tracery_call_tree_scale (unscaled, factor, cancellable, error);
  return *tree != NULL;
}

/* Both trees, per step where the table is, and with the earlier scaled to the later if that was
 * asked for. */
static gboolean
weigh (const AppCompareQuery *query,
       TraceryGrouping by,
       TraceryCallTree **before,
       TraceryCallTree **after,
       GCancellable *cancellable,
       GError **error)
{
  TraceryCallTree **trees[] = { before, after };
  double totals[APP_N_SIDES];

  for (int side = 0; side < APP_N_SIDES; side++)
    {
      *trees[side] =
          query->profiles[side] != NULL
              ? tracery_profile_compute_call_tree (query->profiles[side], NULL,
                                                   query->filters[side], cancellable, error)
              : tracery_document_compute_call_tree (query->documents[side], by,
                                                    query->filters[side], cancellable, error);
      if (*trees[side] == NULL ||
          !scale (trees[side], 1.0 / MAX (count_steps (query->comparison, side), 1), cancellable,
                  error))
        return FALSE;
      totals[side] = (double) tracery_call_tree_get_total (*trees[side]);
    }
  return !query->normalizes || totals[APP_BEFORE] <= 0 || totals[APP_AFTER] <= 0 ||
         scale (before, totals[APP_AFTER] / totals[APP_BEFORE], cancellable, error);
}

static gpointer
answer (AppInput *input, GCancellable *cancellable, GError **error)
{
  AppCompareQuery *query = input->data;
  gboolean has_samples = query->profiles[APP_AFTER] != NULL;
  TraceryCallTree **shown = query->shown;

  if (!has_samples &&
      (query->comparison = tracery_comparison_new (
           query->documents[APP_BEFORE], query->filters[APP_BEFORE], query->documents[APP_AFTER],
           query->filters[APP_AFTER], query->by, cancellable, error)) == NULL)
    return NULL;
  if (!weigh (query, TRACERY_GROUPING_LINE, &query->lines[APP_BEFORE], &query->lines[APP_AFTER],
              cancellable, error))
    return NULL;
  if (has_samples && (query->comparison = tracery_comparison_new_for_trees (
                          query->lines[APP_BEFORE], query->lines[APP_AFTER], query->by, cancellable,
                          error)) == NULL)
    return NULL;
  /* Categories make no stacks, and scopes are the nearest thing. */
  if (has_samples || query->by == TRACERY_GROUPING_LINE)
    for (int side = 0; side < APP_N_SIDES; side++)
      shown[side] = g_object_ref (query->lines[side]);
  else if (!weigh (query, query->by == TRACERY_GROUPING_NAME ? query->by : TRACERY_GROUPING_SCOPE,
                   &shown[APP_BEFORE], &shown[APP_AFTER], cancellable, error))
    return NULL;
  return tracery_flame_graph_new_differential (shown[APP_BEFORE], shown[APP_AFTER], FALSE,
                                               cancellable, error);
}

void
app_compare_query_start (const AppCompareQuery *query,
                         AppJob *job,
                         gpointer owner,
                         AppDoneFunc done)
{
  AppCompareQuery *copy = g_new0 (AppCompareQuery, 1);

  copy->by = query->by;
  copy->normalizes = query->normalizes;
  for (int side = 0; side < APP_N_SIDES; side++)
    {
      g_set_object (&copy->documents[side], query->documents[side]);
      g_set_object (&copy->filters[side], query->filters[side]);
      g_set_object (&copy->profiles[side], query->profiles[side]);
    }
  app_job_start (job, owner, answer, done, &(AppInput){ .data = copy, .data_free = free_query });
}

/* "12 ms → 15 ms (+25.0%)" */
static char *
describe_change (gint64 before, gint64 after, const char *unit)
{
  g_autofree char *first = tracery_format_value (before, unit);
  g_autofree char *second = tracery_format_value (after, unit);

  if (before == after)
    return g_strdup_printf (_ ("%s, unchanged"), first);
  if (before == 0)
    return g_strdup_printf ("%s → %s", first, second);
  return g_strdup_printf (_ ("%s → %s (%+.1f%%)"), first, second,
                          100 * ((double) after - (double) before) / fabs ((double) before));
}

char *
app_compare_query_dup_headline (const AppCompareQuery *answer)
{
  TraceryComparison *comparison = answer->comparison;
  g_autofree char *total = describe_change (tracery_comparison_get_total_before (comparison),
                                            tracery_comparison_get_total_after (comparison),
                                            tracery_comparison_get_unit (comparison));
  g_autofree char *step =
      describe_change (tracery_comparison_get_mean_step_before (comparison),
                       tracery_comparison_get_mean_step_after (comparison), "picoseconds");

  return tracery_comparison_get_per_step (comparison)
             ? g_strdup_printf (_ ("Mean step: %s · Self time per step: %s"), step, total)
             : g_strdup_printf (_ ("Total: %s"), total);
}

/* Files of two runs often share their name, and then their folders tell them apart. */
static char *
describe_side (const AppCompareQuery *answer, int side)
{
  g_autoptr (GFile) file =
      g_list_model_get_item (tracery_document_get_files (answer->documents[side]), 0);
  g_autoptr (GFile) folder = file != NULL ? g_file_get_parent (file) : NULL;
  g_autofree char *name = file != NULL ? app_dup_file_name (file) : g_strdup ("");
  g_autofree char *folder_name = folder != NULL ? app_dup_file_name (folder) : g_strdup ("");
  gint64 start_ps = G_MININT64, end_ps = G_MAXINT64;

  if (answer->filters[side] != NULL)
    g_object_get (answer->filters[side], "start", &start_ps, "end", &end_ps, NULL);
  return start_ps != G_MININT64 && end_ps != G_MAXINT64
             ? app_describe_range (start_ps, end_ps)
             : g_build_filename (folder_name, name, NULL);
}

char *
app_compare_query_dup_sides (const AppCompareQuery *answer)
{
  g_autofree char *before = describe_side (answer, APP_BEFORE);
  g_autofree char *after = describe_side (answer, APP_AFTER);

  return g_strdup_printf (_ ("Before: %s · After: %s"), before, after);
}

char *
app_compare_query_dup_note (const AppCompareQuery *answer)
{
  guint n_before = count_steps (answer->comparison, APP_BEFORE),
        n_after = count_steps (answer->comparison, APP_AFTER);
  GString *note = g_string_new (_ ("Orange grew and blue shrank."));

  if (answer->profiles[APP_AFTER] == NULL)
    g_string_append_c (note, ' ');
  if (n_before > 1 && n_after > 1)
    g_string_append_printf (
        note,
        _ ("Figures are means per step (before: %u, after: %u); a change within the noise may be chance."),
        n_before, n_after);
  else if (answer->profiles[APP_AFTER] == NULL)
    g_string_append (note,
                     n_before > 0
                         ? _ ("Figures are per step, with too few steps to tell noise from change.")
                         : _ ("Without steps there is no measure of noise."));

  if (answer->normalizes)
    g_string_append_printf (note, " %s",
                            answer->profiles[APP_AFTER] != NULL
                                ? _ ("The earlier profile is scaled to the later.")
                                : _ ("In the graph, the earlier run is scaled to the later."));
  return g_string_free (note, FALSE);
}
