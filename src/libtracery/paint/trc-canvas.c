/* SPDX-License-Identifier: MIT */

#include "trc-canvas.h"

#include <math.h>

void
trc_style_clear (TrcStyle *style)
{
  g_clear_pointer (&style->font, trc_font_free);
  g_clear_pointer (&style->bold, trc_font_free);
}

void
trc_style_set_font (TrcStyle *style, const PangoFontDescription *description)
{
  trc_style_clear (style);
  style->font = trc_font_new (description, FALSE);
  style->bold = trc_font_new (description, TRUE);
}

static int
to_device (double origin, double scale, double value)
{
  return (int) floor (CLAMP (origin + scale * value, -1e6, 1e6) + 0.5);
}

static gboolean
find_bounds (TrcCanvas *canvas, cairo_surface_t *target)
{
  cairo_rectangle_list_t *clip = cairo_copy_clip_rectangle_list (canvas->cr);
  gboolean simple = clip->status == CAIRO_STATUS_SUCCESS && clip->num_rectangles == 1;

  if (simple)
    {
      const cairo_rectangle_t *box = clip->rectangles;
      int left = MAX (0, to_device (canvas->origin_x, canvas->scale, MAX (box->x, 0)));
      int top = MAX (0, to_device (canvas->origin_y, canvas->scale, MAX (box->y, 0)));
      int right = MIN (
          cairo_image_surface_get_width (target),
          to_device (canvas->origin_x, canvas->scale, MIN (box->x + box->width, canvas->width)));
      int bottom = MIN (
          cairo_image_surface_get_height (target),
          to_device (canvas->origin_y, canvas->scale, MIN (box->y + box->height, canvas->height)));

      canvas->bounds = (cairo_rectangle_int_t){ left, top, right - left, bottom - top };
    }
  cairo_rectangle_list_destroy (clip);
  return simple;
}

void
trc_canvas_begin (TrcCanvas *canvas, cairo_t *cr, int width, int height)
{
  cairo_surface_t *target = cairo_get_group_target (cr);
  double scale_x, scale_y, offset_x, offset_y;
  cairo_matrix_t matrix;
  gboolean upright;

  *canvas = (TrcCanvas){
    cr, width, height, 1, 0, height, .glyphs = g_array_new (FALSE, FALSE, sizeof (cairo_glyph_t))
  };
  cairo_save (cr);
  cairo_new_path (cr);
  cairo_get_matrix (cr, &matrix);
  cairo_surface_get_device_scale (target, &scale_x, &scale_y);
  cairo_surface_get_device_offset (target, &offset_x, &offset_y);

  upright = matrix.xy == 0 && matrix.yx == 0 && matrix.xx * scale_x == matrix.yy * scale_y &&
            matrix.xx * scale_x >= 1 && matrix.xx * scale_x <= 8;
  if (upright)
    {
      canvas->scale = matrix.xx * scale_x;
      canvas->origin_x = matrix.x0 * scale_x + offset_x;
      canvas->origin_y = matrix.y0 * scale_y + offset_y;
    }
  if (upright && cairo_status (cr) == CAIRO_STATUS_SUCCESS &&
      cairo_surface_get_type (target) == CAIRO_SURFACE_TYPE_IMAGE &&
      cairo_get_operator (cr) == CAIRO_OPERATOR_OVER &&
      (cairo_image_surface_get_format (target) == CAIRO_FORMAT_ARGB32 ||
       cairo_image_surface_get_format (target) == CAIRO_FORMAT_RGB24) &&
      find_bounds (canvas, target))
    {
      cairo_surface_flush (target);
      canvas->pixels = cairo_image_surface_get_data (target);
      canvas->stride = cairo_image_surface_get_stride (target);
    }

  cairo_save (cr);
  trc_canvas_set_band (canvas, 0, height);
}

void
trc_canvas_end (TrcCanvas *canvas)
{
  trc_canvas_flush (canvas);
  cairo_restore (canvas->cr);
  cairo_restore (canvas->cr);
  if (canvas->pixels != NULL)
    cairo_surface_mark_dirty (cairo_get_group_target (canvas->cr));
  g_array_unref (canvas->glyphs);
}

void
trc_canvas_set_band (TrcCanvas *canvas, double top, double bottom)
{
  trc_canvas_flush (canvas);
  canvas->top = MAX (top, 0);
  canvas->bottom = CLAMP (bottom, canvas->top, MAX (canvas->top, canvas->height));
  cairo_restore (canvas->cr);
  cairo_save (canvas->cr);
  cairo_rectangle (canvas->cr, 0, canvas->top, canvas->width, canvas->bottom - canvas->top);
  cairo_clip (canvas->cr);
}

cairo_t *
trc_canvas_pen (TrcCanvas *canvas, TrcColor color)
{
  cairo_set_source_rgba (canvas->cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0, (color >> 24) / 255.0);
  return canvas->cr;
}

static guint32 *
pixel_row (const TrcCanvas *canvas, int y)
{
  return (guint32 *) (gpointer) (canvas->pixels + (gsize) y * (gsize) canvas->stride);
}

static void
write_spans (TrcCanvas *canvas,
             int left,
             double y,
             double height,
             const TrcSpan *spans,
             gsize n_spans)
{
  const cairo_rectangle_int_t *bounds = &canvas->bounds;
  int top = MAX (bounds->y, to_device (canvas->origin_y, canvas->scale, MAX (y, canvas->top)));
  int bottom = MIN (bounds->y + bounds->height,
                    to_device (canvas->origin_y, canvas->scale, MIN (y + height, canvas->bottom)));
  int from = MAX (bounds->x, left + spans[0].start);
  int to = MIN (bounds->x + bounds->width, left + spans[n_spans - 1].end);
  guint32 *first;

  if (top >= bottom || from >= to)
    return;

  first = pixel_row (canvas, top);
  for (const TrcSpan *span = spans; span < spans + n_spans; span++)
    {
      TrcColor color = span->color;

      for (int x = MAX (from, left + span->start), end = MIN (to, left + span->end); x < end; x++)
        first[x] = color;
    }
  for (int row = top + 1; row < bottom; row++)
    if (to - from == 1)
      pixel_row (canvas, row)[from] = first[from];
    else
      memcpy (pixel_row (canvas, row) + from, first + from, (gsize) (to - from) * sizeof *first);
}

void
trc_canvas_fill (TrcCanvas *canvas, double x, double y, double width, double height, TrcColor color)
{
  TrcSpan span = { to_device (canvas->origin_x, canvas->scale, x),
                   to_device (canvas->origin_x, canvas->scale, x + width), color };

  if (width <= 0 || height <= 0)
    return;
  if (canvas->pixels != NULL && color >> 24 == 0xff)
    {
      write_spans (canvas, 0, y, height, &span, 1);
      return;
    }
  cairo_rectangle (trc_canvas_pen (canvas, color), (span.start - canvas->origin_x) / canvas->scale,
                   y, (span.end - span.start) / canvas->scale, height);
  cairo_fill (canvas->cr);
}

void
trc_canvas_outline (TrcCanvas *canvas,
                    double x,
                    double y,
                    double width,
                    double height,
                    double thickness,
                    TrcColor color)
{
  trc_canvas_fill (canvas, x, y, width, thickness, color);
  trc_canvas_fill (canvas, x, y + height - thickness, width, thickness, color);
  trc_canvas_fill (canvas, x, y, thickness, height, color);
  trc_canvas_fill (canvas, x + width - thickness, y, thickness, height, color);
}

void
trc_canvas_stripe (TrcCanvas *canvas,
                   double x,
                   double y,
                   double height,
                   const TrcSpan *spans,
                   gsize n_spans)
{
  if (n_spans > 0 && canvas->pixels != NULL)
    {
      write_spans (canvas, to_device (canvas->origin_x, canvas->scale, x), y, height, spans,
                   n_spans);
      return;
    }
  for (gsize i = 0; i < n_spans; i++)
    trc_canvas_fill (canvas, x + spans[i].start / canvas->scale, y,
                     (spans[i].end - spans[i].start) / canvas->scale, height, spans[i].color);
}

void
trc_canvas_flush (TrcCanvas *canvas)
{
  if (canvas->glyphs->len == 0)
    return;

  cairo_set_scaled_font (trc_canvas_pen (canvas, canvas->glyph_color), canvas->glyph_font->scaled);
  cairo_show_glyphs (canvas->cr, (const cairo_glyph_t *) (gpointer) canvas->glyphs->data,
                     (int) canvas->glyphs->len);
  g_array_set_size (canvas->glyphs, 0);
}

double
trc_canvas_label (TrcCanvas *canvas,
                  TrcFont *font,
                  const char *text,
                  double x,
                  double top,
                  double max_width,
                  TrcColor color)
{
  PangoLayout *layout;
  double width;
  int laid_out;

  if (max_width < font->height)
    return 0;
  if (font != canvas->glyph_font || color != canvas->glyph_color)
    trc_canvas_flush (canvas);
  canvas->glyph_font = font;
  canvas->glyph_color = color;

  x = round (x);
  top = round (top);
  if ((width = trc_font_shape (font, text, x, top, max_width, canvas->glyphs)) >= 0)
    return width;

  layout = trc_font_lay_out (font, text, max_width);
  cairo_move_to (trc_canvas_pen (canvas, color), x,
                 top + font->ascent - PANGO_PIXELS (pango_layout_get_baseline (layout)));
  pango_cairo_show_layout (canvas->cr, layout);
  cairo_new_path (canvas->cr);
  pango_layout_get_pixel_size (layout, &laid_out, NULL);
  return laid_out;
}
