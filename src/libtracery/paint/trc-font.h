/* SPDX-License-Identifier: MIT */

#pragma once

#include <pango/pangocairo.h>

/* A frame has thousands of labels, too many to lay out with Pango. Nearly all
 * are Latin-1, and those are set from a table of glyphs instead. */
typedef struct
{
  PangoLayout *layout; /* for every other label */
  cairo_scaled_font_t *scaled;
  struct
  {
    gulong index;
    double width;
  } glyphs[256]; /* by code point; 0 is the ellipsis */
  int ascent;
  int height;
} TrcFont;

TrcFont *trc_font_new (const PangoFontDescription *description, gboolean bold);
void trc_font_free (TrcFont *font);
double trc_font_measure (TrcFont *font, const char *text);

/* Appends the glyphs of a text that is cut to `max_width`, and gives their
 * width. Gives -1, and adds none, for a text that needs trc_font_lay_out(). */
double trc_font_shape (const TrcFont *font,
                       const char *text,
                       double x,
                       double top,
                       double max_width,
                       GArray *glyphs);

PangoLayout *trc_font_lay_out (TrcFont *font, const char *text, double max_width);
