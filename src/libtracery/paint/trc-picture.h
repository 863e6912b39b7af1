/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-export.h"

#include <cairo.h>
#include <gio/gio.h>

/* What the public `draw` and `write` of every painter do. */

typedef void (*TrcDrawFunc) (gpointer painter, cairo_t *cr, int width, int height);

void trc_picture_draw (TrcDrawFunc draw, gpointer painter, cairo_t *cr, int width, int height);

/* Draws once and writes the result as "png", "svg" or "pdf". */
TRC_PRIVATE_API
gboolean trc_picture_write (TrcDrawFunc draw,
                            gpointer painter,
                            const char *format,
                            int width,
                            int height,
                            GOutputStream *stream,
                            GCancellable *cancellable,
                            GError **error);
