/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-limits.h"
#include "base/trc-memory.h"

#define TRC_SCANNED_LANES 8

/* The last event of a lane. In the tree, the extremes of a range of lanes. */
typedef struct
{
  gint64 free_ps;  /* when it ends; the least */
  gint64 holds_ps; /* the same if it can be a parent, else G_MININT64; the greatest */
} TrcOccupant;

/* What is in each lane. Most events fit one of the first few lanes, which
 * are scanned; the rest are leaves of a tree, so that ten thousand
 * overlapping events do not cost ten thousand steps each. */
typedef struct
{
  /* Slot 0 holds everything for ever. The scanned lanes follow, and a last slot is busy for as
   * long as the tree has a parent. */
  TrcOccupant slots[TRC_SCANNED_LANES + 2];
  gsize deepest; /* the later slots are free */
  TrcOccupant *tree;
  gsize n_leaves;
} TrcOccupancy;

void trc_occupancy_init (TrcOccupancy *self);
void trc_occupancy_clear (TrcOccupancy *self);
gboolean trc_occupancy_copy (TrcOccupancy *copy, const TrcOccupancy *original);

/* For trc_occupancy_take(). */
guint32 trc_occupancy_search (TrcOccupancy *self, gint64 start_ps, gint64 end_ps, gboolean nests);

/* Events of one track may overlap without nesting (GPU streams, Python calls that outlive an
 * annotation), so an event takes the first free lane below all that contain it. One that does
 * not nest has no parent and is none. Events must come in the order of their starts.
 * Gives TRC_NONE when memory has run out. */
static inline guint32
trc_occupancy_take (TrcOccupancy *self, gint64 start_ps, gint64 end_ps, gboolean nests)
{
  gsize slot = self->deepest;

  while (self->slots[slot].free_ps <= start_ps)
    slot--;

  /* Nearly always, the deepest event that is still running is the parent. */
  if (G_LIKELY (nests && slot < TRC_SCANNED_LANES && self->slots[slot].holds_ps >= end_ps))
    {
      self->slots[slot + 1] = (TrcOccupant){ .free_ps = end_ps, .holds_ps = end_ps };
      self->deepest = slot + 1;
      return (guint32) slot;
    }

  self->deepest = slot;
  return trc_occupancy_search (self, start_ps, end_ps, nests);
}
