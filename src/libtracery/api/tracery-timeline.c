/* SPDX-License-Identifier: MIT */

#include "trc-object.h"
#include "trc-painters.h"

#include "paint/timeline/trc-timeline-private.h"
#include "paint/trc-picture.h"

/**
 * TraceryTimeline:
 *
 * Draws a document's tracks against time, on any cairo context.
 *
 * At first it shows the range where the work is. Use it from one thread.
 */
struct _TraceryTimeline
{
  GObject parent_instance;
  TrcTimeline *painter;
};

G_DEFINE_FINAL_TYPE (TraceryTimeline, tracery_timeline, G_TYPE_OBJECT)

static void
tracery_timeline_finalize (GObject *object)
{
  TraceryTimeline *self = TRACERY_TIMELINE (object);

  g_clear_pointer (&self->painter, trc_timeline_free);

  G_OBJECT_CLASS (tracery_timeline_parent_class)->finalize (object);
}

static void
tracery_timeline_class_init (TraceryTimelineClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryTimeline:start:
     *
     * The time at the left edge, in picoseconds.
     */
    TRC_VALUE ("start", INT64, tracery_timeline_get_start),
    /**
     * TraceryTimeline:end:
     *
     * The time at the right edge, in picoseconds.
     */
    TRC_VALUE ("end", INT64, tracery_timeline_get_end),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_timeline_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_timeline_init (TraceryTimeline *self)
{
}

TrcTimeline *
trc_timeline_get_painter (TraceryTimeline *self)
{
  if (self->painter == NULL)
    {
      g_autoptr (TrcModel) empty = trc_model_new (NULL, NULL);

      self->painter = trc_timeline_new (empty);
    }
  return self->painter;
}

/**
 * tracery_timeline_new:
 * @document: a document
 *
 * Makes a timeline.
 *
 * Returns: (transfer full): the timeline
 */
TraceryTimeline *
tracery_timeline_new (TraceryDocument *document)
{
  TraceryTimeline *self;

  g_return_val_if_fail (TRACERY_IS_DOCUMENT (document), NULL);

  self = g_object_new (TRACERY_TYPE_TIMELINE, NULL);
  self->painter = trc_timeline_new (trc_document_get_model (document));
  return self;
}

/**
 * tracery_timeline_get_start:
 * @self: a timeline
 *
 * Gets the time at the left edge.
 *
 * Returns: picoseconds
 */
gint64
tracery_timeline_get_start (TraceryTimeline *self)
{
  g_return_val_if_fail (TRACERY_IS_TIMELINE (self), 0);

  return trc_timeline_get_painter (self)->range.start_ps;
}

/**
 * tracery_timeline_get_end:
 * @self: a timeline
 *
 * Gets the time at the right edge.
 *
 * Returns: picoseconds
 */
gint64
tracery_timeline_get_end (TraceryTimeline *self)
{
  g_return_val_if_fail (TRACERY_IS_TIMELINE (self), 0);

  return trc_timeline_get_painter (self)->range.end_ps;
}

/**
 * tracery_timeline_set_range:
 * @self: a timeline
 * @start: the time at the left edge, in picoseconds
 * @end: the time at the right edge
 *
 * Sets the range of time that is drawn.
 */
void
tracery_timeline_set_range (TraceryTimeline *self, gint64 start, gint64 end)
{
  g_return_if_fail (TRACERY_IS_TIMELINE (self));

  trc_timeline_set_range (trc_timeline_get_painter (self), (TrcRange){ start, end });
  g_object_notify (G_OBJECT (self), "start");
  g_object_notify (G_OBJECT (self), "end");
}

/**
 * tracery_timeline_set_dark:
 * @self: a timeline
 * @dark: whether to draw light on dark
 *
 * Chooses the colours.
 */
void
tracery_timeline_set_dark (TraceryTimeline *self, gboolean dark)
{
  g_return_if_fail (TRACERY_IS_TIMELINE (self));

  trc_theme_init (&trc_timeline_get_painter (self)->style.theme, dark, FALSE);
}

/**
 * tracery_timeline_set_show_bookkeeping:
 * @self: a timeline
 * @show: whether to draw them
 *
 * Shows or hides the recorder's own events, such as
 * `ThreadpoolListener::Record`. They are hidden at first.
 */
void
tracery_timeline_set_show_bookkeeping (TraceryTimeline *self, gboolean show)
{
  g_return_if_fail (TRACERY_IS_TIMELINE (self));

  trc_timeline_get_painter (self)->show_bookkeeping = show;
  self->painter->rows_valid = FALSE;
}

/**
 * tracery_timeline_set_track_filter:
 * @self: a timeline
 * @filter: (nullable): what to include, or %NULL for everything
 *
 * Draws only the devices and tracks that a filter selects.
 */
void
tracery_timeline_set_track_filter (TraceryTimeline *self, TraceryFilter *filter)
{
  TrcTimeline *painter;

  g_return_if_fail (TRACERY_IS_TIMELINE (self));

  painter = trc_timeline_get_painter (self);
  trc_filter_clear (&painter->filter);
  trc_filter_copy_tracks (&painter->filter, trc_filter_get (filter));
  painter->rows_valid = FALSE;
}

/**
 * tracery_timeline_set_highlight:
 * @self: a timeline
 * @events: (nullable): events of the same document
 *
 * Dims all events but these.
 */
void
tracery_timeline_set_highlight (TraceryTimeline *self, TraceryEventSet *events)
{
  TrcHits *hits = events != NULL ? trc_event_set_get_hits (events) : NULL;

  g_return_if_fail (TRACERY_IS_TIMELINE (self));

  g_clear_pointer (&trc_timeline_get_painter (self)->hits, trc_hits_unref);
  self->painter->hits = hits != NULL ? trc_hits_ref (hits) : NULL;
}

/**
 * tracery_timeline_measure_height:
 * @self: a timeline
 *
 * Works out the height that holds every row.
 *
 * Returns: the height in units of the context
 */
int
tracery_timeline_measure_height (TraceryTimeline *self)
{
  TrcTimeline *painter;

  g_return_val_if_fail (TRACERY_IS_TIMELINE (self), 0);

  trc_timeline_ensure_rows (painter = trc_timeline_get_painter (self));
  return (int) MIN ((gint64) painter->rows_top + painter->pinned_height + painter->scrolled_height,
                    G_MAXINT);
}

static void
draw (gpointer painter, cairo_t *cr, int width, int height)
{
  trc_timeline_draw (painter, cr, width, height);
}

/**
 * tracery_timeline_draw:
 * @self: a timeline
 * @cr: the context to draw on
 * @width: the width to fill, at most 32000
 * @height: the height to fill, at most 32000
 *
 * Draws the timeline. The cost follows the size, not the number of events.
 */
void
tracery_timeline_draw (TraceryTimeline *self, cairo_t *cr, int width, int height)
{
  g_return_if_fail (TRACERY_IS_TIMELINE (self));

  trc_picture_draw (draw, trc_timeline_get_painter (self), cr, width, height);
}

/**
 * tracery_timeline_write:
 * @self: a timeline
 * @format: `png`, `svg` or `pdf`
 * @width: the picture's width, at most 32000
 * @height: the picture's height, at most 32000
 * @stream: where to write
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes the timeline as a picture.
 *
 * Returns: whether it was written
 */
gboolean
tracery_timeline_write (TraceryTimeline *self,
                        const char *format,
                        int width,
                        int height,
                        GOutputStream *stream,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (TRACERY_IS_TIMELINE (self), FALSE);

  return trc_picture_write (draw, trc_timeline_get_painter (self), format, width, height, stream,
                            cancellable, error);
}

/**
 * tracery_timeline_set_analysis:
 * @self: a timeline
 * @analysis: an analysis of the same document
 *
 * Adds the derived tracks, counters and steps.
 */
void
tracery_timeline_set_analysis (TraceryTimeline *self, TraceryAnalysis *analysis)
{
  g_return_if_fail (TRACERY_IS_TIMELINE (self));
  g_return_if_fail (TRACERY_IS_ANALYSIS (analysis));
  g_return_if_fail (trc_analysis_get_model (analysis)->store ==
                    trc_timeline_get_painter (self)->model->store);

  trc_timeline_set_model (self->painter, trc_analysis_get_model (analysis));
}

/**
 * tracery_timeline_set_host_offset:
 * @self: a timeline
 * @host: a host's name
 * @offset: how much later to draw its events, in picoseconds
 *
 * Moves a host along the time axis, where the hosts' clocks disagree. Only the
 * drawing changes.
 */
void
tracery_timeline_set_host_offset (TraceryTimeline *self, const char *host, gint64 offset)
{
  g_return_if_fail (TRACERY_IS_TIMELINE (self));
  g_return_if_fail (host != NULL);

  trc_timeline_set_host_offset (trc_timeline_get_painter (self), host, offset);
}
