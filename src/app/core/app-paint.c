/* SPDX-License-Identifier: MIT */

#include "app-paint.h"

#include "app-compat.h"

#include <math.h>

#define FONT_SCALE 0.85
#define DEFAULT_DPI 96

void
app_paint (GtkWidget *widget, GtkSnapshot *snapshot, AppPaintFunc paint, gpointer painter)
{
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  double scale = app_get_scale (widget);
  int width_px = (int) ceil (width * scale), height_px = (int) ceil (height * scale);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width_px, height_px);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (0, 0, (float) (width_px / scale), (float) (height_px / scale));
  cairo_t *cr;

  if (width > 0 && height > 0 && cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS)
    {
      cairo_surface_set_device_scale (surface, scale, scale);
      cr = cairo_create (surface);
      paint (painter, cr, width, height);
      cairo_destroy (cr);
      cairo_surface_flush (surface);
      app_append_surface (widget, snapshot, surface, &bounds);
    }
  cairo_surface_destroy (surface);
}

void
app_look_init (AppLook *look, GtkWidget *widget)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  PangoFontDescription *font = pango_font_description_copy (
      pango_context_get_font_description (gtk_widget_get_pango_context (widget)));
  double size = pango_font_description_get_size (font);
  int dpi_1024;

  *look = (AppLook){ adw_style_manager_get_dark (style),
                     adw_style_manager_get_high_contrast (style), .font = font };
  g_object_get (gtk_widget_get_settings (widget), "gtk-enable-animations", &look->animate,
                "gtk-xft-dpi", &dpi_1024, NULL);
  if (!pango_font_description_get_size_is_absolute (font))
    size *= (dpi_1024 > 0 ? dpi_1024 / 1024.0 : DEFAULT_DPI) / 72;
  pango_font_description_set_absolute_size (font, size * FONT_SCALE);
}

void
app_look_clear (AppLook *look)
{
  g_clear_pointer (&look->font, pango_font_description_free);
}

void
app_look_watch (GtkWidget *widget, void (*changed) (GtkWidget *widget))
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  g_signal_connect_object (style, "notify::dark", G_CALLBACK (changed), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (style, "notify::high-contrast", G_CALLBACK (changed), widget,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_settings (widget), "notify::gtk-xft-dpi",
                           G_CALLBACK (changed), widget, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect (widget, "map", G_CALLBACK (changed), NULL);
}
