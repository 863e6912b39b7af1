/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_TIMELINE (tracery_timeline_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryTimeline, tracery_timeline, TRACERY, TIMELINE, GObject)

TRACERY_API
TraceryTimeline *tracery_timeline_new (TraceryDocument *document);
TRACERY_API
gint64 tracery_timeline_get_start (TraceryTimeline *self);
TRACERY_API
gint64 tracery_timeline_get_end (TraceryTimeline *self);
TRACERY_API
void tracery_timeline_set_range (TraceryTimeline *self, gint64 start, gint64 end);
TRACERY_API
void tracery_timeline_set_dark (TraceryTimeline *self, gboolean dark);
TRACERY_API
void tracery_timeline_set_show_bookkeeping (TraceryTimeline *self, gboolean show);
TRACERY_API
void tracery_timeline_set_track_filter (TraceryTimeline *self, TraceryFilter *filter);
TRACERY_API
void tracery_timeline_set_highlight (TraceryTimeline *self, TraceryEventSet *events);
TRACERY_API
int tracery_timeline_measure_height (TraceryTimeline *self);
TRACERY_API
void tracery_timeline_draw (TraceryTimeline *self, cairo_t *cr, int width, int height);
TRACERY_API
gboolean tracery_timeline_write (TraceryTimeline *self,
                                 const char *format,
                                 int width,
                                 int height,
                                 GOutputStream *stream,
                                 GCancellable *cancellable,
                                 GError **error);
TRACERY_API
void tracery_timeline_set_analysis (TraceryTimeline *self, TraceryAnalysis *analysis);
TRACERY_API
void tracery_timeline_set_host_offset (TraceryTimeline *self, const char *host, gint64 offset);

G_END_DECLS
