/* SPDX-License-Identifier: MIT */

#include "trc-picture.h"

#include "base/trc-memory.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#define MAX_SIZE 32000

typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} Sink;

static cairo_status_t
write_bytes (void *data, const unsigned char *bytes, unsigned int size)
{
  Sink *sink = data;

  return sink->error == NULL && g_output_stream_write_all (sink->stream, bytes, size, NULL,
                                                           sink->cancellable, &sink->error)
             ? CAIRO_STATUS_SUCCESS
             : CAIRO_STATUS_WRITE_ERROR;
}

void
trc_picture_draw (TrcDrawFunc draw, gpointer painter, cairo_t *cr, int width, int height)
{
  g_return_if_fail (cr != NULL);

  draw (painter, cr, CLAMP (width, 0, MAX_SIZE), CLAMP (height, 0, MAX_SIZE));
}

gboolean
trc_picture_write (TrcDrawFunc draw,
                   gpointer painter,
                   const char *format,
                   int width,
                   int height,
                   GOutputStream *stream,
                   GCancellable *cancellable,
                   GError **error)
{
  Sink sink = { stream, cancellable };
  cairo_surface_t *surface;
  cairo_status_t status;
  cairo_t *cr;

  g_return_val_if_fail (format != NULL, FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  if (width < 1 || height < 1 || width > MAX_SIZE || height > MAX_SIZE)
    return trc_fail (error, G_IO_ERROR_INVALID_ARGUMENT,
                     _ ("A picture’s width and height must be from 1 to %d"), MAX_SIZE);

  if (g_ascii_strcasecmp (format, "png") == 0)
    surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  else if (g_ascii_strcasecmp (format, "svg") == 0)
    surface = cairo_svg_surface_create_for_stream (write_bytes, &sink, width, height);
  else if (g_ascii_strcasecmp (format, "pdf") == 0)
    surface = cairo_pdf_surface_create_for_stream (write_bytes, &sink, width, height);
  else
    return trc_fail (error, G_IO_ERROR_INVALID_ARGUMENT,
                     _ ("Pictures can be saved as png, svg or pdf, but not as “%s”"), format);

  cr = cairo_create (surface);
  draw (painter, cr, width, height);
  status = cairo_status (cr);
  cairo_destroy (cr);

  if (status == CAIRO_STATUS_SUCCESS &&
      cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE)
    status = cairo_surface_write_to_png_stream (surface, write_bytes, &sink);
  cairo_surface_finish (surface);
  status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (sink.error != NULL)
    {
      g_propagate_error (error, sink.error);
      return FALSE;
    }
  return status == CAIRO_STATUS_SUCCESS ||
         trc_fail (error, G_IO_ERROR_FAILED, _ ("The picture cannot be drawn: %s"),
                   cairo_status_to_string (status));
}
