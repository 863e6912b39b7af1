/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-track.h"

/* The events that are running at some time are found by asking each lane. A track with too many
 * lanes for that has one more tree, after those of its lanes. It stands over all events in their
 * order, and its nodes tell only how far they reach. */

#define TRC_MAX_ASKED_LANES 128

static inline gboolean
trc_track_has_reach (const TrcTrack *track)
{
  return track->n_lanes > TRC_MAX_ASKED_LANES;
}

/* For a track whose `n_nodes` is set. */
gsize trc_reach_count_nodes (const TrcTrack *track);
gboolean trc_reach_build (const TrcTrack *track, GCancellable *cancellable, GError **error);

/* The last event with an index below `before` that ends after `time_ps`, or TRC_NONE. */
guint32 trc_reach_find_last (const TrcTrack *track, guint32 before, gint64 time_ps);
