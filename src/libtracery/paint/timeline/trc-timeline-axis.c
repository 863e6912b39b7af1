/* SPDX-License-Identifier: MIT */

/* Draws the timeline's two time axes: the overview and the ruler. */

#include "trc-timeline-private.h"

#include "base/trc-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Labels that would need more digits count from a base, shown beside them. */
#define MAX_TICK_RATIO 100000

gint64
trc_ruler_get_step (const TrcTimeline *self)
{
  double wanted_ps = (double) (self->range.end_ps - self->range.start_ps) * 6 *
                     self->style.font->height / self->plot_width;
  gint64 step_ps = 1;

  for (guint i = 0; (double) step_ps < wanted_ps && step_ps < G_MAXINT64 / 5; i++)
    step_ps = i % 3 == 1 ? step_ps / 2 * 5 : step_ps * 2;
  return step_ps;
}

gint64
trc_ruler_get_first_tick (const TrcTimeline *self, gint64 step_ps)
{
  gint64 tick_ps = self->range.start_ps / step_ps * step_ps;

  return tick_ps < self->range.start_ps ? trc_add (tick_ps, step_ps) : tick_ps;
}

static gint64
choose_base (const TrcTimeline *self, gint64 step_ps)
{
  gint64 unit_ps = 1000;

  if (self->range.start_ps / MAX_TICK_RATIO < step_ps)
    return 0;
  while (unit_ps / 10 < step_ps)
    unit_ps *= 1000;
  return self->range.start_ps / unit_ps * unit_ps;
}

static void
draw_extent (TrcTimeline *self, TrcCanvas *canvas, double top)
{
  const TrcStore *store = self->model->store;
  g_autofree char *shown = trc_format_duration (
      MIN (self->range.end_ps - self->range.start_ps, store->end_ps - store->start_ps));
  g_autofree char *whole = trc_format_duration (store->end_ps - store->start_ps);
  /* Translators: the time in view and the length of the whole trace, as in "2.50 ms of 1.20 s" */
  g_autofree char *extent = g_strdup_printf (_ ("%s of %s"), shown, whole);

  trc_canvas_label (canvas, self->style.font, extent, 8, top, self->plot_x - 12,
                    self->style.theme.dim_text);
}

void
trc_ruler_draw (TrcTimeline *self, TrcCanvas *canvas)
{
  const TrcTheme *theme = &self->style.theme;
  TrcFont *font = self->style.font;
  gint64 step_ps = trc_ruler_get_step (self);
  gint64 base_ps = choose_base (self, step_ps);
  int top = self->overview_height, height = self->rows_top - top;

  trc_canvas_fill (canvas, 0, top, self->width, height, theme->background);
  trc_canvas_fill (canvas, 0, self->rows_top - 1, self->width, 1, theme->line);
  if (base_ps == 0)
    draw_extent (self, canvas, top + 4);
  else
    {
      g_autofree char *base = trc_format_time (base_ps, 1);

      trc_canvas_label (canvas, font, base,
                        MAX (4, self->plot_x - 8 - trc_font_measure (font, base)), top + 4,
                        self->plot_x - 8, theme->text);
    }

  for (gint64 tick_ps = trc_ruler_get_first_tick (self, step_ps); tick_ps <= self->range.end_ps;
       tick_ps = trc_add (tick_ps, step_ps))
    {
      g_autofree char *time = trc_format_time (tick_ps - base_ps, step_ps);
      g_autofree char *label = g_strconcat (base_ps != 0 ? "+" : "", time, NULL);
      double x = floor (trc_timeline_x_at (self, tick_ps));

      trc_canvas_fill (canvas, x, top + 5, 1, height - 5, theme->line);
      if (x + 4 + trc_font_measure (font, label) <= self->width)
        trc_canvas_label (canvas, font, label, x + 4, top + 4, self->width, theme->dim_text);
    }
  trc_canvas_flush (canvas);
}

static double
overview_x (const TrcTimeline *self, gint64 time_ps)
{
  TrcRange bounds = trc_timeline_get_bounds (self);

  return self->plot_x +
         self->plot_width *
             (double) (CLAMP (time_ps, bounds.start_ps, bounds.end_ps) - bounds.start_ps) /
             (double) (bounds.end_ps - bounds.start_ps);
}

/* The root keeps a quiet stretch visible beside a burst. */
static void
draw_activity (TrcTimeline *self,
               TrcCanvas *canvas,
               const guint64 *bins,
               double height,
               TrcColor color)
{
  const TrcStore *store = self->model->store;
  double left = overview_x (self, store->start_ps);
  int n_bars = (int) CLAMP ((overview_x (self, store->end_ps) - left) / 3, 1, TRC_ACTIVITY_BINS);
  double bar_width = (overview_x (self, store->end_ps) - left) / n_bars;
  double bars[TRC_ACTIVITY_BINS] = { 0 }, highest = 0;

  for (int i = 0; i < n_bars; i++)
    {
      int first = i * TRC_ACTIVITY_BINS / n_bars, end = (i + 1) * TRC_ACTIVITY_BINS / n_bars;

      for (int bin = first; bin < end; bin++)
        bars[i] += (double) bins[bin] / (end - first);
      highest = MAX (highest, bars[i]);
    }
  for (int i = 0; i < n_bars; i++)
    if (bars[i] > 0)
      {
        double bar = ceil (height * sqrt (bars[i] / highest));

        trc_canvas_fill (canvas, left + i * bar_width, self->overview_height - 1 - bar,
                         MAX (bar_width, 1), bar, color);
      }
}

static void
draw_step (TrcTimeline *self, TrcCanvas *canvas, const TrcStep *step)
{
  const TrcTheme *theme = &self->style.theme;
  TrcFont *font = self->style.font;
  double left = floor (overview_x (self, step->start_ps));
  double width = floor (overview_x (self, step->end_ps)) - left;
  TrcColor color = trc_color_mix (theme->shade, theme->accent, 0.25);
  char label[32];

  if (step->is_outlier)
    color = trc_color_mix (theme->shade, theme->worse, 0.7);
  trc_canvas_fill (canvas, left, 1, MAX (width - 1, 1), font->height - 1, color);

  g_snprintf (label, sizeof label, "%" G_GINT64_FORMAT "%s", step->number,
              step->is_outlier ? " !" : "");
  if (trc_font_measure (font, label) + 6 < width)
    trc_canvas_label (canvas, font, label, left + 3, 0, self->width, theme->text);
}

/* The first host's steps, as a ribbon along the top. Where they are too many to tell apart, it is
 * left out. */
static void
draw_steps (TrcTimeline *self, TrcCanvas *canvas)
{
  const TrcAnalysis *analysis = self->model->analysis;
  gsize first, end;

  if (analysis == NULL || analysis->steps.len == 0)
    return;

  end = trc_analysis_find_steps (analysis, analysis->steps.data->host, &first);
  if (end - first > (gsize) self->plot_width / 2)
    return;

  for (gsize i = first; i < end; i++)
    draw_step (self, canvas, &analysis->steps.data[i]);
}

/* Where the CPU does the work. The range is empty if it does none. */
static TrcRange
find_host_work (const TrcAnalysis *analysis)
{
  TrcRange work = { .start_ps = TRC_TIME_MAX, .end_ps = TRC_TIME_MIN };

  for (gsize i = 0; i < analysis->processors->list.len; i++)
    {
      const TrcActivity *activity = &analysis->activities[i];

      if (trc_device_is_accelerator (activity->processor->device))
        continue;
      TRC_VEC_FOREACH (split, &activity->splits)
        {
          work.start_ps = MIN (work.start_ps, split->start_ps);
          work.end_ps = MAX (work.end_ps, split->end_ps);
        }
    }
  return work;
}

/* Without an accelerator, loading knows only where the events are densest. A host that runs ahead
 * records most of them long before the work is done. */
void
trc_overview_widen_first_view (TrcTimeline *self)
{
  const TrcStore *store = self->model->store;
  TrcRange dense = { .start_ps = store->work_start_ps, .end_ps = store->work_end_ps };
  TrcRange first = trc_timeline_fit (self, dense);
  TrcRange work;

  if (self->range.start_ps != first.start_ps || self->range.end_ps != first.end_ps)
    return;

  work = find_host_work (self->model->analysis);
  if (work.start_ps >= first.start_ps && work.end_ps <= first.end_ps)
    return;

  work.start_ps = MIN (work.start_ps, dense.start_ps);
  work.end_ps = MAX (work.end_ps, dense.end_ps);
  self->range = trc_timeline_fit (self, work);
}

void
trc_overview_draw (TrcTimeline *self, TrcCanvas *canvas)
{
  const TrcTheme *theme = &self->style.theme;
  const TrcStore *store = self->model->store;
  int height = self->overview_height;
  double left = floor (overview_x (self, self->range.start_ps));
  double width = MAX (ceil (overview_x (self, self->range.end_ps)) - left, 3);

  trc_canvas_fill (canvas, 0, 0, self->width, height, theme->shade);
  trc_canvas_fill (canvas, left, 0, width, height,
                   trc_color_mix (theme->background, theme->accent, 0.08));
  trc_canvas_fill (canvas, 0, height - 1, self->width, 1, theme->line);
  draw_steps (self, canvas);

  draw_activity (self, canvas, store->activity[0], height * 0.55,
                 trc_color_mix (theme->shade, theme->dim_text, 0.45));
  draw_activity (self, canvas, store->activity[1], height * 0.4,
                 trc_color_mix (theme->shade, theme->accent, 0.75));
  trc_canvas_outline (canvas, left, 0, width, height, 1, theme->accent);
}
