/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-font.h"
#include "trc-theme.h"

/* How a painter looks. */
typedef struct
{
  TrcTheme theme;
  TrcFont *font;
  TrcFont *bold;
} TrcStyle;

void trc_style_set_font (TrcStyle *style, const PangoFontDescription *description);
void trc_style_clear (TrcStyle *style);

/* Boxes and labels on any cairo context, much faster than cairo alone draws them.
 * On an image it writes the pixels of boxes itself, and it hands labels to cairo
 * in batches. Coordinates are the context's; boxes snap to device pixels. */
typedef struct
{
  cairo_t *cr;
  int width, height;
  double scale;       /* device pixels in a unit */
  double top, bottom; /* the band that drawing is clipped to */

  guint8 *pixels; /* NULL unless the target is written directly */
  int stride;
  double origin_x, origin_y;
  cairo_rectangle_int_t bounds;

  GArray *glyphs; /* labels that wait to be drawn */
  TrcFont *glyph_font;
  TrcColor glyph_color;
} TrcCanvas;

/* A stretch of a stripe, in device pixels from the stripe's left edge. */
typedef struct
{
  int start;
  int end;
  TrcColor color;
} TrcSpan;

void trc_canvas_begin (TrcCanvas *canvas, cairo_t *cr, int width, int height);
void trc_canvas_end (TrcCanvas *canvas);
void trc_canvas_set_band (TrcCanvas *canvas, double top, double bottom);

void trc_canvas_fill (TrcCanvas *canvas,
                      double x,
                      double y,
                      double width,
                      double height,
                      TrcColor color);
void trc_canvas_outline (TrcCanvas *canvas,
                         double x,
                         double y,
                         double width,
                         double height,
                         double thickness,
                         TrcColor color);

/* Opaque spans of one height, over a background that is the same all the way down. */
void trc_canvas_stripe (TrcCanvas *canvas,
                        double x,
                        double y,
                        double height,
                        const TrcSpan *spans,
                        gsize n_spans);

/* Gives the width drawn. A label appears at the next flush, so above any box drawn until then. */
double trc_canvas_label (TrcCanvas *canvas,
                         TrcFont *font,
                         const char *text,
                         double x,
                         double top,
                         double max_width,
                         TrcColor color);
void trc_canvas_flush (TrcCanvas *canvas);

/* For any other shape: gives the context, with that colour as its source. */
cairo_t *trc_canvas_pen (TrcCanvas *canvas, TrcColor color);
