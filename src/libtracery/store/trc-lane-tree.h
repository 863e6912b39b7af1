/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-track.h"

/* Over each lane stands a tree that knows the longest event of each stretch. A leaf covers
 * TRC_LEAF_SIZE events, and each higher node TRC_FAN_OUT nodes. A leaf also sketches its events
 * four at a time, in one cache line, which spares a dense frame most visits to the columns.
 *
 * The events of a sparse lane, such as steps around their ops, each lie on a page of their own in
 * the columns. The first such lanes therefore have copies of them side by side, as nodes.
 *
 * The tree names an event by its position in the lane. */

#define TRC_QUARTET_SIZE 4
#define TRC_LEAF_QUARTETS 8
#define TRC_LEAF_SIZE ((gsize) TRC_LEAF_QUARTETS * TRC_QUARTET_SIZE)
#define TRC_FAN_OUT 4
#define TRC_MAX_LEVELS 16

#define TRC_TICK_BITS 8
#define TRC_WEIGHT_BITS 23

struct _TrcNode
{
  gint64 start_ps;
  gint64 end_ps;
  guint32 longest;
  guint32 kind;
  guint32 weight;
};

struct _TrcQuartet
{
  guint64 start : TRC_TICK_BITS; /* the ticks that it starts and ends in */
  guint64 end : TRC_TICK_BITS;
  guint64 longest : 2;
  guint64 kind : TRC_KIND_BITS;
  guint64 weight : TRC_WEIGHT_BITS;
};

/* Orders durations, to one part in 32,768: the leading bits of the duration as a float. */
static inline guint32
trc_weigh (gint64 duration_ps)
{
  float real = (float) duration_ps;
  guint32 bits;

  memcpy (&bits, &real, sizeof bits);
  return bits >> (31 - TRC_WEIGHT_BITS);
}

static inline TrcNode
trc_node_for_event (const TrcTrack *track, const guint32 *events, gsize position)
{
  guint32 event = events[position];

  return (TrcNode){ trc_event_start (track, event), trc_event_end (track, event),
                    (guint32) position, trc_event_kind_id (track, event),
                    trc_weigh (trc_event_duration (track, event)) };
}

/* A leaf's ticks count from its start, and last 2 to the power of this many picoseconds. */
static inline guint
trc_leaf_get_tick_shift (const TrcNode *leaf)
{
  return 64 - TRC_TICK_BITS -
         (guint) __builtin_clzll ((guint64) (leaf->end_ps - leaf->start_ps) |
                                  ((1U << TRC_TICK_BITS) - 1));
}

/* Level n of a lane's tree is the track's nodes from first[n] up to first[n + 1].
 * A lane that fits one leaf has no levels. */
typedef struct
{
  guint n_levels;
  guint32 first[TRC_MAX_LEVELS + 1];
} TrcLevels;

TrcLevels trc_lane_levels (const TrcLane *lane);

/* For a track whose lanes have their sizes. */
gboolean trc_lane_trees_allocate (TrcTrack *track, GError **error);

/* Makes the copies, and the leaves that begin, at the positions from `first` up to `end`. */
void trc_lane_tree_build_leaves (const TrcTrack *track, guint32 lane, gsize first, gsize end);

/* Makes the levels above the leaves. */
void trc_lane_tree_build_levels (const TrcTrack *track, guint32 lane);
