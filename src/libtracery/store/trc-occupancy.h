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
  TrcOccupant near[TRC_SCANNED_LANES];
  guint32 n_near; /* the later ones are free */
  TrcOccupant *tree;
  gsize n_leaves;
} TrcOccupancy;

/* All zeros is an empty one. */
void trc_occupancy_clear (TrcOccupancy *self);
gboolean trc_occupancy_copy (TrcOccupancy *copy, const TrcOccupancy *original);

/* For trc_occupancy_take(). */
guint32 trc_occupancy_take_far (TrcOccupancy *self, gint64 start_ps, TrcOccupant occupant);

/* The least end of an event that is the parent of this one. */
static inline gint64
trc_occupant_get_parent_end (TrcOccupant occupant, gint64 start_ps)
{
  if (occupant.holds_ps == G_MININT64)
    return G_MAXINT64;
  return MAX (occupant.free_ps, start_ps + 1);
}

/* Events of one track may overlap without nesting (GPU streams, Python calls that outlive an
 * annotation), so an event takes the first free lane below all that contain it. One that does
 * not nest has no parent and is none. Events must come in the order of their starts.
 * Gives TRC_NONE when memory has run out. */
static inline guint32
trc_occupancy_take (TrcOccupancy *self, gint64 start_ps, gint64 end_ps, gboolean nests)
{
  TrcOccupant occupant = { .free_ps = end_ps, .holds_ps = nests ? end_ps : G_MININT64 };
  gint64 parent_end_ps = trc_occupant_get_parent_end (occupant, start_ps);
  guint32 n_busy = self->n_near;
  guint32 lane;

  if (G_UNLIKELY (self->tree != NULL) && self->tree[1].holds_ps >= parent_end_ps)
    return trc_occupancy_take_far (self, start_ps, occupant);

  while (n_busy > 0 && self->near[n_busy - 1].free_ps <= start_ps)
    n_busy--;
  lane = n_busy;
  while (lane > 0 && self->near[lane - 1].holds_ps < parent_end_ps)
    lane--;
  while (lane < n_busy && self->near[lane].free_ps > start_ps)
    lane++;
  if (G_UNLIKELY (lane == TRC_SCANNED_LANES))
    return trc_occupancy_take_far (self, start_ps, occupant);

  self->near[lane] = occupant;
  self->n_near = MAX (n_busy, lane + 1);
  return lane;
}
