/* SPDX-License-Identifier: MIT */

#include "trc-intervals.h"

gboolean
trc_intervals_unite (TrcIntervals *set, const TrcIntervals *other)
{
  TrcIntervals united = { 0 };
  gsize i = 0, j = 0;

  if (other->len == 0)
    return TRUE;
  if ((united.data = trc_new (TrcInterval, set->len + other->len)) == NULL)
    return FALSE;

  united.capacity = set->len + other->len;
  while (i < set->len || j < other->len)
    {
      const TrcInterval *next =
          j == other->len || (i < set->len && set->data[i].start_ps <= other->data[j].start_ps)
              ? &set->data[i++]
              : &other->data[j++];

      trc_intervals_add (&united, next->start_ps, next->end_ps);
    }
  trc_vec_clear (set);
  *set = united;
  return TRUE;
}

/* In pairs, so that ten thousand sets do not each pass through the whole union. */
gboolean
trc_intervals_unite_all (TrcIntervals *sets, gsize count)
{
  for (gsize stride = 1; stride < count; stride *= 2)
    for (gsize i = 0; i + stride < count; i += 2 * stride)
      {
        if (!trc_intervals_unite (&sets[i], &sets[i + stride]))
          return FALSE;
        trc_vec_clear (&sets[i + stride]);
      }
  return TRUE;
}

gint64 *
trc_intervals_accumulate (const TrcIntervals *set)
{
  gint64 *totals = trc_new (gint64, set->len + 1);

  for (gsize i = 0; totals != NULL && i <= set->len; i++)
    totals[i] = i > 0 ? totals[i - 1] + (set->data[i - 1].end_ps - set->data[i - 1].start_ps) : 0;
  return totals;
}

static gint64
measure_before (const TrcIntervals *set, const gint64 *totals, gint64 time_ps)
{
  gsize low = 0, high = set->len;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (set->data[middle].end_ps <= time_ps)
        low = middle + 1;
      else
        high = middle;
    }
  return totals[low] + (low < set->len && set->data[low].start_ps < time_ps
                            ? time_ps - set->data[low].start_ps
                            : 0);
}

gint64
trc_intervals_measure (const TrcIntervals *set,
                       const gint64 *totals,
                       gint64 start_ps,
                       gint64 end_ps)
{
  return measure_before (set, totals, end_ps) - measure_before (set, totals, start_ps);
}
