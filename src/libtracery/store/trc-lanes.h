/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-track.h"

/* A lane lists events of a track that do not overlap, in time order. Over it
 * stands a tree that knows the longest event of each stretch: a lowest node
 * covers TRC_LEAF_SIZE events, and each higher one TRC_FAN_OUT nodes. */

#define TRC_LEAF_SIZE 16
#define TRC_FAN_OUT 4
#define TRC_MAX_LEVELS 16

struct _TrcLane
{
  guint32 first_event; /* in the track's `lane_events` */
  guint32 n_events;
  guint32 first_node; /* in the track's `nodes`, lowest level first */
};

struct _TrcNode
{
  gint64 start_ps;
  gint64 end_ps;
  gint64 longest_ps;
  guint32 longest;
  guint32 kind;
};

/* Level n of a lane's tree is the track's nodes from first[n] up to first[n + 1].
 * A lane that fits one leaf has no levels. */
typedef struct
{
  guint n_levels;
  guint32 first[TRC_MAX_LEVELS + 1];
} TrcLevels;

TrcLevels trc_lane_levels (const TrcLane *lane);

gboolean trc_lanes_build (TrcTrack *track, GCancellable *cancellable, GError **error);

static inline const guint32 *
trc_lane_events (const TrcTrack *track, guint32 lane)
{
  return track->lane_events + track->lanes[lane].first_event;
}

/* The position in a lane of the first event whose index is `event` or more. */
guint32 trc_lane_search (const TrcTrack *track, guint32 lane, guint32 event);

guint32 trc_lanes_find_lane (const TrcTrack *track, guint32 event);

/* The first event that ends after `time_ps` or starts at or after it: none
 * before that one reaches into a range that begins there. */
guint32 trc_lanes_find_first_alive (const TrcTrack *track, gint64 time_ps);

/* These give TRC_NONE when there is no such event. */
guint32 trc_lanes_find_parent (const TrcTrack *track, guint32 event);
guint32 trc_lanes_find_nearest (const TrcTrack *track, guint32 lane, gint64 time_ps);
