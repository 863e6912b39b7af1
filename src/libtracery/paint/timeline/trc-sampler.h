/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/events/trc-hits.h"

/* Which event each pixel of a lane shows: the longest that falls in it, with hits
 * of a search before all others. Drawing and picking both ask this, so a click
 * always gets the event that is seen. The cost follows the pixels, not the events. */

typedef struct
{
  int start, end;   /* pixels */
  guint32 position; /* of the event in its lane */
  guint32 kind;
  guint32 weight; /* see trc_weigh(); plus TRC_WEIGHT_HIT for a hit */
} TrcPiece;

#define TRC_WEIGHT_HIT (1U << 31)

typedef struct
{
  gint64 start_ps, end_ps;
  int width;                /* pixels */
  const TrcTrackHits *hits; /* NULL without a search */
} TrcSampling;

/* `pieces` needs room for `width` items. Gives their count. */
gsize trc_sample_lane (const TrcTrack *track,
                       guint32 lane,
                       const TrcSampling *sampling,
                       TrcPiece *pieces);
