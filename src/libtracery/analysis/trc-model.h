/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-store.h"

typedef struct _TrcAnalysis TrcAnalysis;
typedef struct _TrcCatalog TrcCatalog;

/* What a question is asked of. Every public object holds one, which is how it
 * can outlive its document. */
typedef struct
{
  TrcStore *store;
  TrcStore *debug;       /* the stack frame files */
  TrcCatalog *catalog;   /* what is worked out on first use */
  TrcAnalysis *analysis; /* with it, derived tracks are numbered on from the recorded ones */
} TrcModel;

/* With NULL for a store, makes an empty one. */
TrcModel *trc_model_new (TrcStore *store, TrcStore *debug);

/* Takes over `analysis`. */
TrcModel *trc_model_new_analysed (TrcModel *base, TrcAnalysis *analysis);
TrcModel *trc_model_ref (TrcModel *model);
void trc_model_unref (TrcModel *model);

gsize trc_model_count_tracks (const TrcModel *model);
const TrcTrack *trc_model_get_track (const TrcModel *model, gsize number);
TrcEventRef trc_model_find_event (const TrcModel *model, guint64 id);

static inline gboolean
trc_model_is_derived (const TrcModel *model, const TrcTrack *track)
{
  return model != NULL && track->number >= model->store->tracks.len;
}

/* The recorded event that a derived one begins with; any other event itself. */
TrcEventRef trc_model_find_origin (const TrcModel *model, TrcEventRef event);

static inline guint64
trc_event_id (TrcEventRef event)
{
  return event.track->first_id + event.index;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcModel, trc_model_unref)
