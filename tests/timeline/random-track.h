/* SPDX-License-Identifier: MIT */

#pragma once

#include "api/trc-object.h"
#include "test-xspace.h"

/* How the events of a made-up track lie in time. */
typedef struct
{
  const char *name;
  guint n_events;
  int max_gap_ps;      /* between starts */
  int max_duration_ps; /* of most events */
  guint long_odds;     /* one in this many is a thousand times longer; 0 for none */
} TrackShape;

/* A document of one track, whose events are named "rare", "common", or for bookkeeping. */
TraceryDocument *load_random_track (const TrackShape *shape);

static inline const TrcTrack *
first_track (TraceryDocument *document)
{
  return trc_document_get_model (document)->store->tracks.data[0];
}
