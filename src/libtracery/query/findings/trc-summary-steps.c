/* SPDX-License-Identifier: MIT */

/* Tables of steps, and of how the devices spent them. */

#include "trc-summary.h"

#include "query/compare/trc-compare.h"

#include <glib/gi18n-lib.h>

/* A step is slow past three standard deviations, estimated from the median
 * absolute deviation, provided that it also exceeds the median by a fifth. */
#define OUTLIER_DEVIATIONS (3 * 1.4826)
#define OUTLIER_MARGIN 0.2
/* Finding a cause takes a pass over two steps, so only the slowest get one unasked. */
#define MAX_CAUSES 8
#define STRAGGLER_MARGIN 0.05

typedef struct
{
  gsize median; /* a step */
  gint64 median_ps;
  gint64 slow_ps;      /* outliers take longer than this */
  gint64 explained_ps; /* those that get a cause take at least this */
} Spread;

static gint64
get_duration (const TrcStep *step)
{
  return step->end_ps - step->start_ps;
}

/* Of an even number, the lower of the middle two is the median, so that it is a real step. */
static gboolean
find_spread (const TrcAnalysis *analysis, const TrcHost *host, Spread *spread, GError **error)
{
  gsize first, count = trc_analysis_find_steps (analysis, host, &first);
  g_autofree TrcSortItem *order = trc_new0 (TrcSortItem, count -= first);
  const TrcSortItem *middle;

  if (order == NULL)
    return trc_fail_memory (error);
  for (gsize i = 0; i < count; i++)
    order[i] =
        (TrcSortItem){ (guint64) get_duration (&analysis->steps.data[first + i]), first + i };
  if (!trc_sort (order, count, NULL, error))
    return FALSE;

  middle = &order[(count - 1) / 2];
  spread->median = middle->value;
  spread->median_ps = (gint64) middle->key;
  spread->explained_ps = (gint64) order[count - MIN (count, MAX_CAUSES)].key;

  for (gsize i = 0; i < count; i++)
    order[i].key = (guint64) ABS ((gint64) order[i].key - spread->median_ps);
  if (!trc_sort (order, count, NULL, error))
    return FALSE;

  spread->slow_ps = count < 3
                        ? G_MAXINT64
                        : trc_add (spread->median_ps,
                                   (gint64) MIN (MAX (OUTLIER_DEVIATIONS * (double) middle->key,
                                                      OUTLIER_MARGIN * (double) spread->median_ps),
                                                 9e18));
  return TRUE;
}

static gboolean
measure_step (TrcSide *side,
              TrcModel *model,
              const TrcStep *step,
              GCancellable *cancellable,
              GError **error)
{
  g_auto (TrcFilter) filter = { .start_ps = step->start_ps,
                                .end_ps = step->end_ps,
                                .tracks = g_array_new (FALSE, FALSE, sizeof (guint)) };

  /* Rows of steps and modules only wrap the work that could be the cause. */
  TRC_VEC_FOREACH (track, &model->store->tracks)
    {
      TrcRowType type = (*track)->row;

      if ((*track)->device->host == step->host && !(*track)->holds_counters &&
          (type == TRC_ROW_OTHER || (*track)->op_content != TRC_HOLDS_NO_OPS))
        g_array_append_val (filter.tracks, (*track)->number);
    }
  return trc_side_measure (side, model, TRC_BY_NAME, &filter, NULL, 0, cancellable, error);
}

static TrcTable *
compare_steps (TrcModel *model, gsize usual, gsize step, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcStrings) names = trc_strings_new ();
  g_auto (TrcSide) before = { names };
  g_auto (TrcSide) after = { names };
  TrcTable *table;

  if (!measure_step (&before, model, &model->analysis->steps.data[usual], cancellable, error) ||
      !measure_step (&after, model, &model->analysis->steps.data[step], cancellable, error) ||
      (table = trc_compare_sides (&before, &after, _ ("Name"), TRC_UNIT_DURATION, error)) == NULL)
    return NULL;

  table->columns.data[trc_table_find_column (table, "before")].title = _ ("Median Step");
  table->columns.data[trc_table_find_column (table, "after")].title = _ ("This Step");
  return trc_table_finish (table, "change", error);
}

TrcTable *
trc_summary_explain_step (TrcModel *model, gsize step, GCancellable *cancellable, GError **error)
{
  Spread spread;

  if (step >= model->analysis->steps.len)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("There is no such step"));
      return NULL;
    }
  return find_spread (model->analysis, model->analysis->steps.data[step].host, &spread, error)
             ? compare_steps (model, spread.median, step, cancellable, error)
             : NULL;
}

/* The step's own event grows whenever it waits, so it yields to anything that grew half as much. */
static void
add_cause (TrcTable *table, const TrcTable *growth, const TrcStep *step)
{
  gsize count = growth != NULL ? trc_table_count_rows (growth) : 0;
  const TrcCell *row = count > 0 ? trc_table_row (growth, 0) : NULL;
  guint32 change = count > 0 ? trc_table_find_column (growth, "change") : 0;
  gint64 change_ps;

  if (count > 1 && g_str_equal (row->text, step->name) &&
      trc_table_row (growth, 1)[change].integer > row[change].integer / 2)
    row = trc_table_row (growth, 1);

  change_ps = row != NULL ? row[change].integer : 0;
  trc_table_add_text (table, change_ps > 0 ? row->text : NULL);
  trc_table_add_known (table, change_ps > 0, change_ps);
}

TrcTable *
trc_summary_list_steps (TrcModel *model, GCancellable *cancellable, GError **error)
{
  const TrcAnalysis *analysis = model->analysis;
  g_autoptr (TrcTable) table = trc_table_new ();
  gboolean any_inferred = FALSE;
  Spread spread = { 0 };
  guint n_causes = 0;

  TRC_VEC_FOREACH (step, &analysis->steps)
    any_inferred |= step->origin == TRC_STEPS_INFERRED;
  trc_table_add_column (table, "name", _ ("Name"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "number", _ ("Step"), TRC_UNIT_PLAIN);
  trc_table_add_column (table, "host", model->store->hosts->len > 1 ? _ ("Host") : NULL,
                        TRC_UNIT_TEXT);
  trc_summary_add_span_columns (table);
  trc_table_add_column (table, "origin", any_inferred ? _ ("Origin") : NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "median_ps", NULL, TRC_UNIT_DURATION);
  trc_table_add_column (table, "outlier", NULL, TRC_UNIT_PLAIN);
  trc_table_add_column (table, "cause", _ ("Slow Because Of"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "cause_ps", _ ("Grew By"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "event_id", NULL, TRC_UNIT_PLAIN);

  for (gsize i = 0; i < analysis->steps.len; i++)
    {
      const TrcStep *step = &analysis->steps.data[i];
      g_autoptr (TrcTable) growth = NULL;

      if (i == 0 || step[-1].host != step->host)
        {
          if (!find_spread (analysis, step->host, &spread, error))
            return NULL;
          n_causes = 0;
        }
      if (get_duration (step) > spread.slow_ps && get_duration (step) >= spread.explained_ps &&
          n_causes++ < 2 * MAX_CAUSES &&
          (growth = compare_steps (model, spread.median, i, cancellable, error)) == NULL)
        return NULL;

      trc_table_add_text (table, step->name);
      trc_table_add_integer (table, step->number);
      trc_table_add_text (table, step->host->name);
      trc_summary_add_span (table, step->start_ps, step->end_ps);
      trc_table_add_text (table, trc_step_get_origin_name (step));
      trc_table_add_integer (table, spread.median_ps);
      trc_table_add_boolean (table, get_duration (step) > spread.slow_ps);
      add_cause (table, growth, step);
      trc_table_add_integer (table, (gint64) step->event);
    }
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}

static void
add_split_columns (TrcTable *table)
{
  trc_summary_add_span_columns (table);
  trc_table_add_column (table, "compute_ps", _ ("Compute"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "communication_ps", _ ("Communication"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "transfer_ps", _ ("Transfers"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "idle_ps", _ ("Idle"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "hidden_communication_ps", _ ("Overlapped"), TRC_UNIT_DURATION);
}

static void
add_split (TrcTable *table, const TrcSplit *split)
{
  gint64 idle_ps = split->end_ps - split->start_ps;

  trc_summary_add_span (table, split->start_ps, split->end_ps);
  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    {
      trc_table_add_integer (table, split->class_ps[i]);
      idle_ps -= split->class_ps[i];
    }
  trc_table_add_integer (table, idle_ps);
  trc_table_add_integer (table, split->communication_ps - split->class_ps[TRC_OP_COMMUNICATION]);
}

TrcTable *
trc_summary_list_splits (const TrcModel *model, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();

  trc_summary_add_device_columns (table, model);
  trc_table_add_column (table, "name", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "number", _ ("Step"), TRC_UNIT_PLAIN);
  add_split_columns (table);

  TRC_VEC_FOREACH (split, &model->analysis->splits)
    {
      const TrcStep *step =
          split->step != TRC_NONE ? &model->analysis->steps.data[split->step] : NULL;

      if (!trc_keep_going (cancellable, trc_table_count_rows (table), error))
        return NULL;
      trc_summary_add_device (table, split->device);
      trc_table_add_text (table, step != NULL ? step->name : NULL);
      trc_table_add_known (table, step != NULL, step != NULL ? step->number : 0);
      add_split (table, split);
    }
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}

typedef TRC_VEC (TrcSplit) Sums;

/* Each sum lasts as long as its device's steps together, and `step` counts them. */
static gboolean
sum_splits (const TrcAnalysis *analysis, Sums *sums)
{
  TRC_VEC_FOREACH (split, &analysis->splits)
    {
      TrcSplit *sum;

      if ((sums->len == 0 || trc_vec_last (sums).device != split->device) &&
          !trc_vec_push (sums, (TrcSplit){ split->device, 0, split->start_ps, split->start_ps }))
        return FALSE;

      sum = &trc_vec_last (sums);
      if (split->end_ps - split->start_ps > TRC_TIME_MAX - sum->end_ps)
        continue;
      sum->step++;
      sum->end_ps += split->end_ps - split->start_ps;
      sum->communication_ps += split->communication_ps;
      for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
        sum->class_ps[i] += split->class_ps[i];
    }
  return TRUE;
}

/* The others wait for the straggler inside their collectives, so communication does not count as
 * its work. */
static gint64
get_own_work (const TrcSplit *sum)
{
  return (sum->class_ps[TRC_OP_COMPUTE] + sum->class_ps[TRC_OP_TRANSFER]) / MAX (sum->step, 1);
}

TrcTable *
trc_summary_list_devices (const TrcModel *model, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();
  trc_autovec TrcSortItems order = { 0 };
  trc_autovec Sums sums = { 0 };
  guint64 median_ps;

  table->out_of_memory = !sum_splits (model->analysis, &sums);
  for (gsize i = 0; i < sums.len; i++)
    table->out_of_memory |=
        !trc_vec_push (&order, (TrcSortItem){ (guint64) get_own_work (&sums.data[i]), i });
  if (!trc_sort (order.data, order.len, NULL, error))
    return NULL;
  median_ps = order.len > 1 ? order.data[(order.len - 1) / 2].key : 0;

  trc_summary_add_device_columns (table, model);
  add_split_columns (table);
  table->columns.data[trc_table_find_column (table, "start_ps")].title = NULL;
  trc_table_add_column (table, "lag", sums.len > 1 ? _ ("Lag") : NULL, TRC_UNIT_SHARE);
  trc_table_add_column (table, "straggler", NULL, TRC_UNIT_PLAIN);

  for (gsize i = 0; i < order.len; i++)
    {
      double lag =
          median_ps > 0 ? (double) get_own_work (&sums.data[i]) / (double) median_ps - 1 : 0;

      trc_summary_add_device (table, sums.data[i].device);
      add_split (table, &sums.data[i]);
      trc_table_add_real (table, lag);
      trc_table_add_boolean (table, trc_vec_last (&order).value == i && lag > STRAGGLER_MARGIN);
    }
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}
