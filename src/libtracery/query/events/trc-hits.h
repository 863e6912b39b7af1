/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-selection.h"

/* The events of one track that a filter selects. */
typedef struct
{
  guint64 *bits;
  guint32 *ranks;   /* the number of hits before each group of words */
  guint32 *in_node; /* for each node of the track's lanes, a hit's position, or TRC_NONE */
  guint32 count;
  guint64 n_before; /* on earlier tracks */
} TrcTrackHits;

/* The events that a filter selects, as a bit for each event. Immutable. */
typedef struct
{
  TrcModel *model;
  TrcTrackHits *tracks; /* by track number */
  gsize n_tracks;
  guint64 count;
} TrcHits;

TrcHits *
trc_hits_new (TrcModel *model, const TrcFilter *filter, GCancellable *cancellable, GError **error);
TrcHits *trc_hits_ref (TrcHits *hits);
void trc_hits_unref (TrcHits *hits);

/* Hits by position are in the order of their ids. */
TrcEventRef trc_hits_get (const TrcHits *hits, guint64 position);

/* The hit after or before `from` in the order of time, going round at the ends.
 * When `from` has no track, the search starts at `time_ps`. */
TrcEventRef trc_hits_step (const TrcHits *hits, TrcEventRef from, gint64 time_ps, gboolean forward);

/* How many hits come before an event in the order of time. */
guint64 trc_hits_rank (const TrcHits *hits, TrcEventRef event);

static inline gboolean
trc_track_hits_has (const TrcTrackHits *hits, guint32 event)
{
  return hits->count > 0 && (hits->bits[event / 64] >> event % 64 & 1);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcHits, trc_hits_unref)
