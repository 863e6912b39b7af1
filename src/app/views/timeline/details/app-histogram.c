/* SPDX-License-Identifier: MIT */

#include "app-histogram.h"

#include "core/app-compat.h"

#include <glib/gi18n.h>
#include <math.h>

/* A lone outlier among millions is what one looks for. */
#define MIN_BAR_HEIGHT 3

struct _AppHistogram
{
  GtkWidget parent_instance;
  GListModel *bins;
  gint64 most;
};

G_DEFINE_FINAL_TYPE (AppHistogram, app_histogram, GTK_TYPE_WIDGET)

static guint
count_bins (AppHistogram *self)
{
  return self->bins != NULL ? g_list_model_get_n_items (self->bins) : 0;
}

static gint64
get_count (AppHistogram *self, guint i)
{
  g_autoptr (TraceryRow) bin = g_list_model_get_item (self->bins, i);

  return tracery_row_get_integer (bin, "count");
}

static char *
describe_bin (AppHistogram *self, guint i)
{
  g_autoptr (TraceryRow) bin = g_list_model_get_item (self->bins, i);
  g_autofree char *count = tracery_row_format (bin, "count");
  g_autofree char *from = tracery_row_format (bin, "from_ps");
  g_autofree char *to = tracery_row_format (bin, "to_ps");

  return g_strdup_printf (
      /* Translators: a count, and the shortest and longest duration among those events */
      ngettext ("%s event of %s to %s", "%s events of %s to %s", (gulong) get_count (self, i)),
      count, from, to);
}

static void
app_histogram_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AppHistogram *self = APP_HISTOGRAM (widget);
  float width = (float) gtk_widget_get_width (widget),
        floor_y = (float) gtk_widget_get_height (widget) - 1;
  float n_bins = (float) count_bins (self);
  GdkRGBA color;

  app_get_text_color (widget, &color);
  for (guint i = 0; i < count_bins (self); i++)
    {
      float left = roundf ((float) i * width / n_bins),
            right = roundf ((float) (i + 1) * width / n_bins);
      float height =
          MAX (roundf (floor_y * (float) get_count (self, i) / (float) self->most), MIN_BAR_HEIGHT);

      if (get_count (self, i) > 0)
        gtk_snapshot_append_color (
            snapshot, &color,
            &GRAPHENE_RECT_INIT (left, floor_y - height, right - left - 1, height));
    }
  color.alpha *= 0.4F;
  gtk_snapshot_append_color (snapshot, &color, &GRAPHENE_RECT_INIT (0, floor_y, width, 1));
}

static gboolean
app_histogram_query_tooltip (GtkWidget *widget,
                             int x,
                             int y,
                             gboolean keyboard,
                             GtkTooltip *tooltip)
{
  AppHistogram *self = APP_HISTOGRAM (widget);
  guint i = (guint) MAX (x, 0) * count_bins (self) / (guint) MAX (gtk_widget_get_width (widget), 1);
  g_autofree char *text = i < count_bins (self) ? describe_bin (self, i) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
app_histogram_finalize (GObject *object)
{
  AppHistogram *self = APP_HISTOGRAM (object);

  g_clear_object (&self->bins);

  G_OBJECT_CLASS (app_histogram_parent_class)->finalize (object);
}

static void
app_histogram_class_init (AppHistogramClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = app_histogram_finalize;
  widget_class->snapshot = app_histogram_snapshot;
  widget_class->query_tooltip = app_histogram_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "histogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
app_histogram_init (AppHistogram *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

void
app_histogram_set_bins (AppHistogram *self, TraceryTable *bins)
{
  g_autoptr (GString) spoken = g_string_new (NULL);

  g_set_object (&self->bins, G_LIST_MODEL (bins));
  self->most = 1;
  for (guint i = 0; i < count_bins (self); i++)
    if (get_count (self, i) > 0)
      {
        g_autofree char *line = describe_bin (self, i);

        self->most = MAX (self->most, get_count (self, i));
        g_string_append_printf (spoken, "%s\n", line);
      }
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  spoken->str, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
