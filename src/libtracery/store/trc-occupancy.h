/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-limits.h"
#include "base/trc-memory.h"

#define TRC_SCANNED_LANES 8

/* When each lane falls free. Most events fit one of the first few lanes, which
 * are scanned; the rest are leaves of a tree of minima, so that ten thousand
 * overlapping events do not cost ten thousand steps each. */
typedef struct
{
  gint64 near[TRC_SCANNED_LANES];
  gint64 *tree;
  gsize n_leaves;
} TrcOccupancy;

void trc_occupancy_init (TrcOccupancy *self);
void trc_occupancy_clear (TrcOccupancy *self);
gboolean trc_occupancy_copy (TrcOccupancy *copy, const TrcOccupancy *original);
guint32 trc_occupancy_take_far (TrcOccupancy *self, gint64 start_ps, gint64 end_ps);

/* Events of one track may overlap without nesting (GPU streams, Python calls
 * that outlive an annotation), so depth is the first free lane, not a stack.
 * Gives TRC_NONE when memory has run out. */
static inline guint32
trc_occupancy_take (TrcOccupancy *self, gint64 start_ps, gint64 end_ps)
{
  for (guint32 lane = 0; lane < TRC_SCANNED_LANES; lane++)
    if (self->near[lane] <= start_ps)
      {
        self->near[lane] = end_ps;
        return lane;
      }
  return trc_occupancy_take_far (self, start_ps, end_ps);
}
