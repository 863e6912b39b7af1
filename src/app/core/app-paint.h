/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

typedef void (*AppPaintFunc) (gpointer painter, cairo_t *cr, int width, int height);

/* For a widget's snapshot function: has a painter fill the whole widget, on an
 * opaque image surface with the screen's own pixels. */
void app_paint (GtkWidget *widget, GtkSnapshot *snapshot, AppPaintFunc paint, gpointer painter);

typedef struct
{
  gboolean dark;
  gboolean high_contrast;
  gboolean animate;
  PangoFontDescription *font; /* a little smaller than the widget's, in pixels */
} AppLook;

void app_look_init (AppLook *look, GtkWidget *widget);
void app_look_clear (AppLook *look);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AppLook, app_look_clear)

/* Calls `changed` whenever the look may have changed, for as long as the widget lives. */
void app_look_watch (GtkWidget *widget, void (*changed) (GtkWidget *widget));
