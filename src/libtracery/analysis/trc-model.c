/* SPDX-License-Identifier: MIT */

#include "trc-model.h"

TrcModel *
trc_model_new (TrcStore *store, TrcStore *debug)
{
  TrcModel *model = g_atomic_rc_box_new0 (TrcModel);

  model->store = store != NULL ? trc_store_ref (store) : trc_store_new ();
  model->debug = debug != NULL ? trc_store_ref (debug) : trc_store_new ();
  return model;
}

TrcModel *
trc_model_ref (TrcModel *model)
{
  return g_atomic_rc_box_acquire (model);
}

static void
clear_model (gpointer data)
{
  TrcModel *model = data;

  trc_store_unref (model->store);
  trc_store_unref (model->debug);
}

void
trc_model_unref (TrcModel *model)
{
  g_atomic_rc_box_release_full (model, clear_model);
}

gsize
trc_model_count_tracks (const TrcModel *model)
{
  return model->store->tracks.len;
}

const TrcTrack *
trc_model_get_track (const TrcModel *model, gsize number)
{
  return model->store->tracks.data[number];
}

TrcEventRef
trc_model_find_event (const TrcModel *model, guint64 id)
{
  return trc_store_find_event (model->store, id);
}
