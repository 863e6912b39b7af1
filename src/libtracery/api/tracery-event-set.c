/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

#include "export/trc-chrome.h"
#include "query/events/trc-histogram.h"
#include "query/relations/trc-relations.h"

#define MAX_BINS 1000

/**
 * TraceryEventSet:
 *
 * The events that [method@Tracery.Document.find_events] found.
 *
 * As a list, it holds them in the order of their ids, which is track by track.
 * It takes about a bit for each event of the document.
 */
struct _TraceryEventSet
{
  GObject parent_instance;
  TrcHits *hits;
};

static GType
tracery_event_set_get_item_type (GListModel *list)
{
  return TRACERY_TYPE_EVENT;
}

static guint
tracery_event_set_get_n_items (GListModel *list)
{
  TraceryEventSet *self = TRACERY_EVENT_SET (list);

  return (guint) MIN (tracery_event_set_get_n_events (self), G_MAXUINT);
}

static gpointer
tracery_event_set_get_item (GListModel *list, guint position)
{
  TraceryEventSet *self = TRACERY_EVENT_SET (list);

  return self->hits != NULL ? trc_event_new (self->hits->model, trc_hits_get (self->hits, position))
                            : NULL;
}

static void
list_model_iface_init (GListModelInterface *iface)
{
  iface->get_item_type = tracery_event_set_get_item_type;
  iface->get_n_items = tracery_event_set_get_n_items;
  iface->get_item = tracery_event_set_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TraceryEventSet,
                               tracery_event_set,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_iface_init))

static void
tracery_event_set_finalize (GObject *object)
{
  TraceryEventSet *self = TRACERY_EVENT_SET (object);

  g_clear_pointer (&self->hits, trc_hits_unref);

  G_OBJECT_CLASS (tracery_event_set_parent_class)->finalize (object);
}

static void
tracery_event_set_class_init (TraceryEventSetClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryEventSet:n-events:
     *
     * The number of events.
     */
    TRC_VALUE ("n-events", UINT64, tracery_event_set_get_n_events),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_event_set_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_event_set_init (TraceryEventSet *self)
{
}

TraceryEventSet *
trc_event_set_new (TrcHits *hits)
{
  TraceryEventSet *self = g_object_new (TRACERY_TYPE_EVENT_SET, NULL);

  self->hits = trc_hits_ref (hits);
  return self;
}

TrcHits *
trc_event_set_get_hits (TraceryEventSet *self)
{
  return self->hits;
}

/**
 * tracery_event_set_get_n_events:
 * @self: an event set
 *
 * Gets the number of events.
 *
 * Returns: the count
 */
guint64
tracery_event_set_get_n_events (TraceryEventSet *self)
{
  g_return_val_if_fail (TRACERY_IS_EVENT_SET (self), 0);

  return self->hits != NULL ? self->hits->count : 0;
}

/**
 * tracery_event_set_find_adjacent:
 * @self: an event set
 * @origin: (nullable): the event to go on from
 * @time: where to begin when there is no such event, in picoseconds
 * @forward: whether to go to later events
 *
 * Finds the next or previous member in the order of time, going round at the
 * ends.
 *
 * Returns: (transfer full) (nullable): the event, unless the set is empty
 */
TraceryEvent *
tracery_event_set_find_adjacent (TraceryEventSet *self,
                                 TraceryEvent *origin,
                                 gint64 time,
                                 gboolean forward)
{
  TrcEventRef event = { 0 };

  g_return_val_if_fail (TRACERY_IS_EVENT_SET (self), NULL);

  if (self->hits == NULL)
    return NULL;
  if (origin != NULL)
    event = trc_model_find_event (self->hits->model, tracery_event_get_id (origin));
  return trc_event_new (self->hits->model, trc_hits_step (self->hits, event, time, forward));
}

/**
 * tracery_event_set_get_rank:
 * @self: an event set
 * @event: an event of the same document
 *
 * Counts the members that come before an event in the order of time.
 *
 * Returns: the count, or -1 if the event is no member
 */
gint64
tracery_event_set_get_rank (TraceryEventSet *self, TraceryEvent *event)
{
  TrcEventRef found;

  g_return_val_if_fail (TRACERY_IS_EVENT_SET (self), -1);
  g_return_val_if_fail (TRACERY_IS_EVENT (event), -1);

  if (self->hits == NULL)
    return -1;
  found = trc_model_find_event (self->hits->model, tracery_event_get_id (event));
  return found.track != NULL &&
                 trc_track_hits_has (&self->hits->tracks[found.track->number], found.index)
             ? (gint64) trc_hits_rank (self->hits, found)
             : -1;
}

/**
 * tracery_event_set_list_events:
 * @self: an event set
 * @position: the position of the first member to list
 * @count: how many to list at most
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists some of the members with the columns of the SQL table `events`. The
 * table is held in memory, so go through a large set a part at a time.
 *
 * Returns: (transfer full): `id`, `host`, `device`, `track`, `name`,
 *   `start_ps` and `duration_ps`; no rows past the end of the set
 *
 * Since: 1.1
 */
TraceryTable *
tracery_event_set_list_events (TraceryEventSet *self,
                               guint64 position,
                               guint count,
                               GCancellable *cancellable,
                               GError **error)
{
  g_return_val_if_fail (TRACERY_IS_EVENT_SET (self), NULL);

  return trc_table_wrap (trc_events_list (self->hits, position, count, cancellable, error));
}

/**
 * tracery_event_set_compute_histogram:
 * @self: an event set
 * @n_bins: how many bins there are at most, from 1 to 1000
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Counts the members by their durations.
 *
 * Returns: (transfer full): `from_ps`, `to_ps` and `count`; only the last bin
 *   includes its end
 */
TraceryTable *
tracery_event_set_compute_histogram (TraceryEventSet *self,
                                     guint n_bins,
                                     GCancellable *cancellable,
                                     GError **error)
{
  g_return_val_if_fail (TRACERY_IS_EVENT_SET (self), NULL);

  return trc_table_wrap (
      trc_histogram_compute (self->hits, CLAMP (n_bins, 1, MAX_BINS), cancellable, error));
}

/**
 * tracery_event_set_write_chrome_json:
 * @self: an event set
 * @stream: where to write
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes the members as Chrome trace JSON, which Perfetto opens. It is
 * streamed, and has every event, the links between them as flows, and their
 * readings as counters. Starts and ends are rounded to nanoseconds.
 *
 * Returns: whether it was written
 */
gboolean
tracery_event_set_write_chrome_json (TraceryEventSet *self,
                                     GOutputStream *stream,
                                     GCancellable *cancellable,
                                     GError **error)
{
  g_return_val_if_fail (TRACERY_IS_EVENT_SET (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  return trc_hits_write_chrome_json (self->hits, stream, cancellable, error);
}
