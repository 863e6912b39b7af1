/* SPDX-License-Identifier: MIT */

#include "app-chart.h"

#include "core/app-paint.h"

#include <math.h>

void
app_chart_get_theme (GtkWidget *widget, TrcTheme *theme)
{
  g_auto (AppLook) look = { 0 };

  app_look_init (&look, widget);
  trc_theme_init (theme, look.dark, look.high_contrast);
}

static GdkRGBA
to_rgba (TrcColor color)
{
  return (GdkRGBA){ (float) (color >> 16 & 0xff) / 255, (float) (color >> 8 & 0xff) / 255,
                    (float) (color & 0xff) / 255, (float) (color >> 24) / 255 };
}

void
app_chart_fill (GtkSnapshot *snapshot,
                double x,
                double y,
                double width,
                double height,
                TrcColor color)
{
  GdkRGBA rgba = to_rgba (color);

  gtk_snapshot_append_color (snapshot, &rgba,
                             &GRAPHENE_RECT_INIT ((float) round (x), (float) round (y),
                                                  (float) (round (x + width) - round (x)),
                                                  (float) (round (y + height) - round (y))));
}

static PangoLayout *
make_layout (GtkWidget *widget, const char *text)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, text);
  g_auto (AppLook) look = { 0 };

  app_look_init (&look, widget);
  pango_layout_set_font_description (layout, look.font);
  return layout;
}

double
app_chart_label (GtkWidget *widget,
                 GtkSnapshot *snapshot,
                 const char *text,
                 double x,
                 double y,
                 double align,
                 TrcColor color)
{
  g_autoptr (GObject) layout = G_OBJECT (make_layout (widget, text));
  GdkRGBA rgba = to_rgba (color);
  int width;

  pango_layout_get_pixel_size (PANGO_LAYOUT (layout), &width, NULL);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT ((float) round (x - align * width), (float) round (y)));
  gtk_snapshot_append_layout (snapshot, PANGO_LAYOUT (layout), &rgba);
  gtk_snapshot_restore (snapshot);
  return width;
}

int
app_chart_get_line_height (GtkWidget *widget)
{
  g_autoptr (GObject) layout = G_OBJECT (make_layout (widget, "Xg"));
  int height;

  pango_layout_get_pixel_size (PANGO_LAYOUT (layout), NULL, &height);
  return height;
}
