/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-track.h"

/* A lane lists events of a track that do not overlap, in time order. */
struct _TrcLane
{
  guint32 first_event; /* in the track's `lane_events` */
  guint32 n_events;
  guint32 first_node;    /* in the track's `nodes`, lowest level first */
  guint32 first_quartet; /* in the track's `quartets` */
  guint32 first_copy;    /* in the track's `copies`, or TRC_NONE */
};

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

/* Appends, in order, the events with an index below `before` that end after `time_ps`. */
gboolean trc_collect_alive (const TrcTrack *track, guint32 before, gint64 time_ps, TrcIds *events);

/* Appends the events that wholly contain one, outermost first. */
gboolean trc_collect_ancestors (TrcEventRef event, TrcIds *ancestors);
