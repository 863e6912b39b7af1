/* SPDX-License-Identifier: MIT */

#include "trc-model.h"

#include "trc-analysis.h"
#include "trc-catalog.h"

TrcModel *
trc_model_new (TrcStore *store, TrcStore *debug)
{
  TrcModel *model = g_atomic_rc_box_new0 (TrcModel);

  model->store = store != NULL ? trc_store_ref (store) : trc_store_new ();
  model->debug = debug != NULL ? trc_store_ref (debug) : trc_store_new ();
  model->catalog = trc_catalog_new ();
  return model;
}

TrcModel *
trc_model_new_analysed (TrcModel *base, TrcAnalysis *analysis)
{
  TrcModel *model = g_atomic_rc_box_new0 (TrcModel);

  *model = (TrcModel){ trc_store_ref (base->store), trc_store_ref (base->debug),
                       trc_catalog_ref (base->catalog), analysis };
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

  g_clear_pointer (&model->analysis, trc_analysis_free);
  trc_catalog_unref (model->catalog);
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
  return model->store->tracks.len + (model->analysis != NULL ? model->analysis->tracks.len : 0);
}

const TrcTrack *
trc_model_get_track (const TrcModel *model, gsize number)
{
  gsize n_recorded = model->store->tracks.len;

  return number < n_recorded ? model->store->tracks.data[number]
                             : model->analysis->tracks.data[number - n_recorded];
}

TrcEventRef
trc_model_find_event (const TrcModel *model, guint64 id)
{
  if (id < model->store->n_events || model->analysis == NULL)
    return trc_store_find_event (model->store, id);
  return trc_tracks_find_event (model->analysis->tracks.data, model->analysis->tracks.len, id);
}

TrcEventRef
trc_model_find_origin (const TrcModel *model, TrcEventRef event)
{
  return trc_model_is_derived (model, event.track)
             ? trc_store_find_event (model->store, trc_event_place (event.track, event.index))
             : event;
}
