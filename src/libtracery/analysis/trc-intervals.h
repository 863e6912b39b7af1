/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-memory.h"

typedef struct
{
  gint64 start_ps;
  gint64 end_ps;
} TrcInterval;

/* A set of instants, as intervals in time order that neither touch nor are empty. */
typedef TRC_VEC (TrcInterval) TrcIntervals;

/* Adds an interval that starts no earlier than those before it. These give FALSE when memory runs
 * out. */
static inline gboolean
trc_intervals_add (TrcIntervals *set, gint64 start_ps, gint64 end_ps)
{
  if (end_ps <= start_ps)
    return TRUE;
  if (set->len == 0 || start_ps > trc_vec_last (set).end_ps)
    return trc_vec_push (set, (TrcInterval){ start_ps, end_ps });

  trc_vec_last (set).end_ps = MAX (trc_vec_last (set).end_ps, end_ps);
  return TRUE;
}

gboolean trc_intervals_unite (TrcIntervals *set, const TrcIntervals *other);

/* Leaves the union of all in the first, and the others empty. */
gboolean trc_intervals_unite_all (TrcIntervals *sets, gsize count);

/* Turns a set into running totals, for trc_intervals_measure(). */
gint64 *trc_intervals_accumulate (const TrcIntervals *set);

/* How much of the set lies in a range. */
gint64 trc_intervals_measure (const TrcIntervals *set,
                              const gint64 *totals,
                              gint64 start_ps,
                              gint64 end_ps);
