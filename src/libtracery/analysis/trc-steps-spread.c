/* SPDX-License-Identifier: MIT */

/* Finds each step's median, and the steps that are far slower. */

#include "trc-stages.h"

/* A step is slow past three standard deviations, estimated from the median
 * absolute deviation, provided that it also exceeds the median by a fifth. */
#define OUTLIER_DEVIATIONS (3 * 1.4826)
#define OUTLIER_MARGIN 0.2
#define MIN_STEPS 3

/* `group` holds the positions of some steps in its values, and is reordered. The median of an even
 * number is the lower of the middle two, so that it is a real step. */
static gboolean
judge_group (TrcStep *steps, TrcSortItem *group, gsize count, GError **error)
{
  gsize n_whole = 0;
  gint64 median_ps;
  gsize middle;
  gsize median;
  double margin_ps;

  for (gsize i = 0; i < count; i++)
    {
      const TrcStep *step = &steps[group[i].value];

      group[i].key = step->is_partial ? G_MAXUINT64 : (guint64) trc_step_get_duration (step);
      if (!step->is_partial)
        n_whole++;
    }

  if (!trc_sort (group, count, NULL, error))
    return FALSE;

  middle = (MAX (n_whole, 1) - 1) / 2;
  median = group[middle].value;
  median_ps = trc_step_get_duration (&steps[median]);
  for (gsize i = 0; i < n_whole; i++)
    group[i].key = (guint64) ABS ((gint64) group[i].key - median_ps);
  if (!trc_sort (group, n_whole, NULL, error))
    return FALSE;

  margin_ps =
      MAX (OUTLIER_DEVIATIONS * (double) group[middle].key, OUTLIER_MARGIN * (double) median_ps);
  for (gsize i = 0; i < count; i++)
    {
      TrcStep *step = &steps[group[i].value];

      step->median = median;
      step->is_outlier = n_whole >= MIN_STEPS && !step->is_partial &&
                         (double) (trc_step_get_duration (step) - median_ps) > margin_ps;
    }

  return TRUE;
}

/* Training and evaluation have a pace each. Where no name comes twice, the names only count. */
static gboolean
judge_host (TrcStep *steps, TrcHostAnalysis *host, GError **error)
{
  gsize count = host->end_step - host->first_step;
  g_autofree TrcSortItem *items = trc_new (TrcSortItem, count);
  g_auto (TrcIndex) names = { 0 };
  gsize first = 0;

  if (items == NULL)
    return trc_fail_memory (error);

  for (gsize i = 0; i < count; i++)
    items[i].value = host->first_step + i;
  if (!judge_group (steps, items, count, error))
    return FALSE;

  host->median_step_ps = trc_step_get_duration (&steps[steps[host->first_step].median]);
  for (gsize i = 0; i < count; i++)
    {
      items[i].value = host->first_step + i;
      items[i].key = trc_index_add (&names, (guintptr) steps[items[i].value].name);
      if (items[i].key == TRC_NONE)
        return trc_fail_memory (error);
    }

  if (names.keys.len == 1 || (names.keys.len == count && count >= MIN_STEPS))
    return TRUE;
  if (!trc_sort (items, count, NULL, error))
    return FALSE;

  while (first < count)
    {
      gsize end = first + trc_sort_search (items + first, count - first, items[first].key + 1);

      if (!judge_group (steps, items + first, end - first, error))
        return FALSE;

      first = end;
    }

  return TRUE;
}

gboolean
trc_steps_judge (const TrcStage *stage, GError **error)
{
  for (guint i = 0; i < stage->store->hosts->len; i++)
    {
      TrcHostAnalysis *host = &stage->analysis->hosts[i];

      if (host->first_step < host->end_step &&
          !judge_host (stage->analysis->steps.data, host, error))
        return FALSE;
    }

  return TRUE;
}
