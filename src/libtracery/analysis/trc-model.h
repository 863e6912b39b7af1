/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-store.h"

/* What a question is asked of. Every public object holds one, which is how it
 * can outlive its document. */
typedef struct
{
  TrcStore *store;
  TrcStore *debug; /* the stack frame files */
} TrcModel;

/* With NULL for a store, makes an empty one. */
TrcModel *trc_model_new (TrcStore *store, TrcStore *debug);
TrcModel *trc_model_ref (TrcModel *model);
void trc_model_unref (TrcModel *model);

gsize trc_model_count_tracks (const TrcModel *model);
const TrcTrack *trc_model_get_track (const TrcModel *model, gsize number);
TrcEventRef trc_model_find_event (const TrcModel *model, guint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcModel, trc_model_unref)
