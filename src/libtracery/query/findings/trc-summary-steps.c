/* SPDX-License-Identifier: MIT */

/* Tables of steps, and of why some were slow. */

#include "trc-summary.h"

#include "query/compare/trc-compare.h"
#include "trc-causes.h"

#include <glib/gi18n-lib.h>

/* Finding a cause takes a pass over two steps, so only a host's slowest get one unasked. */
#define MAX_CAUSES 8

typedef struct
{
  const char *name;
  gint64 growth_ps;
} Cause;

TrcTable *
trc_summary_explain_step (TrcModel *model, gsize step, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcStrings) names = trc_strings_new ();
  g_auto (TrcSide) before = { .names = names };
  g_auto (TrcSide) after = { .names = names };
  g_auto (TrcCauses) causes = { 0 };
  TrcTable *table;

  if (step >= model->analysis->steps.len)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("There is no such step"));
      return NULL;
    }

  if (!trc_causes_find (&causes, model->analysis, step, cancellable, error))
    return NULL;

  TRC_VEC_FOREACH (growth, &causes.list)
    {
      if (!trc_side_add (&before, growth->name, growth->before_ps, error))
        return NULL;
      if (!trc_side_add (&after, growth->name, growth->after_ps, error))
        return NULL;
    }

  table = trc_compare_sides (&before, &after, _ ("Name"), TRC_UNIT_DURATION, error);
  if (table == NULL)
    return NULL;

  table->columns.data[trc_table_find_column (table, "before")].title = _ ("Median Step");
  table->columns.data[trc_table_find_column (table, "after")].title = _ ("This Step");
  return trc_table_finish (table, "change", error);
}

/* `causes` is by step. */
static gboolean
find_causes (const TrcAnalysis *analysis,
             const TrcHostAnalysis *host,
             Cause *causes,
             GCancellable *cancellable,
             GError **error)
{
  trc_autovec TrcSortItems outliers = { 0 };

  for (gsize i = host->first_step; i < host->end_step; i++)
    {
      const TrcStep *step = &analysis->steps.data[i];

      if (step->is_outlier &&
          !trc_vec_push (&outliers, (TrcSortItem){ .key = ~(guint64) trc_step_get_duration (step),
                                                   .value = i }))
        return trc_fail_memory (error);
    }

  if (!trc_sort (outliers.data, outliers.len, cancellable, error))
    return FALSE;

  for (gsize i = 0; i < MIN (outliers.len, MAX_CAUSES); i++)
    {
      gsize step = outliers.data[i].value;
      g_auto (TrcCauses) found = { 0 };
      const TrcGrowth *growth;

      if (!trc_causes_find (&found, analysis, step, cancellable, error))
        return FALSE;

      growth = trc_causes_choose (&found, &analysis->steps.data[step]);
      if (growth != NULL)
        causes[step] = (Cause){ .name = growth->name, .growth_ps = trc_growth_get (growth) };
    }

  return TRUE;
}

static void
add_columns (TrcTable *table, const TrcModel *model)
{
  gboolean any_guessed = FALSE;

  TRC_VEC_FOREACH (step, &model->analysis->steps)
    any_guessed |= step->origin == TRC_STEPS_INFERRED;

  trc_table_add_column (table, "name", _ ("Name"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "number", _ ("Step"), TRC_UNIT_PLAIN);
  trc_table_add_column (table, "host", model->store->hosts->len > 1 ? _ ("Host") : NULL,
                        TRC_UNIT_TEXT);
  trc_summary_add_span_columns (table);
  trc_table_add_column (table, "origin", any_guessed ? _ ("Origin") : NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "median_ps", NULL, TRC_UNIT_DURATION);
  trc_table_add_column (table, "outlier", NULL, TRC_UNIT_PLAIN);
  trc_table_add_column (table, "cause", _ ("Slow Because Of"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "cause_ps", _ ("Grew By"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "event_id", NULL, TRC_UNIT_PLAIN);
  trc_table_add_column (table, "partial", NULL, TRC_UNIT_PLAIN);
}

static void
add_step (TrcTable *table, const TrcAnalysis *analysis, const TrcStep *step, const Cause *cause)
{
  trc_table_add_text (table, step->name);
  trc_table_add_integer (table, step->number);
  trc_table_add_text (table, step->host->name);
  trc_summary_add_span (table, step->start_ps, step->end_ps);
  trc_table_add_word (table, trc_step_get_origin_name (step));
  trc_table_add_integer (table, trc_step_get_duration (&analysis->steps.data[step->median]));
  trc_table_add_boolean (table, step->is_outlier);
  trc_table_add_text (table, cause->name);
  trc_table_add_known (table, cause->name != NULL, cause->growth_ps);
  trc_table_add_integer (table, (gint64) step->event);
  trc_table_add_boolean (table, step->is_partial);
}

TrcTable *
trc_summary_list_steps (TrcModel *model, GCancellable *cancellable, GError **error)
{
  const TrcAnalysis *analysis = model->analysis;
  g_autoptr (TrcTable) table = trc_table_new ();
  g_autofree Cause *causes = trc_new0 (Cause, analysis->steps.len);

  if (causes == NULL)
    {
      trc_set_memory_error (error);
      return NULL;
    }

  for (guint i = 0; i < model->store->hosts->len; i++)
    if (!find_causes (analysis, &analysis->hosts[i], causes, cancellable, error))
      return NULL;

  add_columns (table, model);
  for (gsize i = 0; i < analysis->steps.len; i++)
    add_step (table, analysis, &analysis->steps.data[i], &causes[i]);

  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}
