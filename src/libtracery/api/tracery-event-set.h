/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_EVENT_SET (tracery_event_set_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryEventSet, tracery_event_set, TRACERY, EVENT_SET, GObject)

TRACERY_API
guint64 tracery_event_set_get_n_events (TraceryEventSet *self);
TRACERY_API
TraceryEvent *tracery_event_set_find_adjacent (TraceryEventSet *self,
                                               TraceryEvent *origin,
                                               gint64 time,
                                               gboolean forward);
TRACERY_API
gint64 tracery_event_set_get_rank (TraceryEventSet *self, TraceryEvent *event);
TRACERY_API
TraceryTable *tracery_event_set_list_events (TraceryEventSet *self,
                                             guint64 position,
                                             guint count,
                                             GCancellable *cancellable,
                                             GError **error);
TRACERY_API
TraceryTable *tracery_event_set_compute_histogram (TraceryEventSet *self,
                                                   guint n_bins,
                                                   GCancellable *cancellable,
                                                   GError **error);
TRACERY_API
gboolean tracery_event_set_write_chrome_json (TraceryEventSet *self,
                                              GOutputStream *stream,
                                              GCancellable *cancellable,
                                              GError **error);

G_END_DECLS
