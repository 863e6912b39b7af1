/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

/**
 * TraceryTrack:
 *
 * A row of events: a thread, a stream or the like.
 *
 * As a list, it holds its [class@Tracery.Event] objects in start order, with
 * the longer first where two start together.
 */
struct _TraceryTrack
{
  GObject parent_instance;
  TrcModel *model;
  const TrcTrack *track;
};

static GType
tracery_track_get_item_type (GListModel *list)
{
  return TRACERY_TYPE_EVENT;
}

static guint
tracery_track_get_n_items (GListModel *list)
{
  TraceryTrack *self = TRACERY_TRACK (list);

  return self->track->n_events;
}

static gpointer
tracery_track_get_item (GListModel *list, guint position)
{
  TraceryTrack *self = TRACERY_TRACK (list);

  return position < self->track->n_events
             ? trc_event_new (self->model, (TrcEventRef){ self->track, position })
             : NULL;
}

static void
list_model_iface_init (GListModelInterface *iface)
{
  iface->get_item_type = tracery_track_get_item_type;
  iface->get_n_items = tracery_track_get_n_items;
  iface->get_item = tracery_track_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TraceryTrack,
                               tracery_track,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_iface_init))

static void
tracery_track_finalize (GObject *object)
{
  TraceryTrack *self = TRACERY_TRACK (object);

  g_clear_pointer (&self->model, trc_model_unref);

  G_OBJECT_CLASS (tracery_track_parent_class)->finalize (object);
}

static void
tracery_track_class_init (TraceryTrackClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryTrack:id:
     *
     * What identifies the track in its document.
     */
    TRC_VALUE ("id", UINT, tracery_track_get_id),
    /**
     * TraceryTrack:name:
     *
     * The display name, else the name.
     */
    TRC_VALUE ("name", STRING, tracery_track_get_name),
    /**
     * TraceryTrack:n-events:
     *
     * The number of events.
     */
    TRC_VALUE ("n-events", UINT64, tracery_track_get_n_events),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_track_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_track_init (TraceryTrack *self)
{
  self->track = trc_get_empty_track ();
}

TraceryTrack *
trc_track_new (TrcModel *model, const TrcTrack *track)
{
  TraceryTrack *self = g_object_new (TRACERY_TYPE_TRACK, NULL);

  self->model = model != NULL ? trc_model_ref (model) : NULL;
  self->track = track;
  return self;
}

/**
 * tracery_track_get_id:
 * @self: a track
 *
 * Gets the id, which is the same each time the same files are opened.
 *
 * Returns: the id
 */
guint
tracery_track_get_id (TraceryTrack *self)
{
  g_return_val_if_fail (TRACERY_IS_TRACK (self), 0);

  return self->track->number;
}

/**
 * tracery_track_get_name:
 * @self: a track
 *
 * Gets the name, which may be empty and need not be unique.
 *
 * Returns: the name
 */
const char *
tracery_track_get_name (TraceryTrack *self)
{
  g_return_val_if_fail (TRACERY_IS_TRACK (self), NULL);

  return self->track->name;
}

/**
 * tracery_track_get_n_events:
 * @self: a track
 *
 * Gets the number of events.
 *
 * Returns: the count
 */
guint64
tracery_track_get_n_events (TraceryTrack *self)
{
  g_return_val_if_fail (TRACERY_IS_TRACK (self), 0);

  return self->track->n_events;
}

/**
 * tracery_track_dup_device:
 * @self: a track
 *
 * Gets the device that the track belongs to.
 *
 * Returns: (transfer full): the device
 */
TraceryDevice *
tracery_track_dup_device (TraceryTrack *self)
{
  g_return_val_if_fail (TRACERY_IS_TRACK (self), NULL);

  return trc_device_new (self->model, self->track->device);
}
