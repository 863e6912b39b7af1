/* SPDX-License-Identifier: MIT */

#include "app-split-chart.h"

#include "app-chart.h"
#include "app-rows.h"
#include "core/app-paint.h"

#include <base/trc-escape.h>
#include <glib/gi18n.h>

#define MARGIN 12
#define MAX_BARS 16

struct _AppSplitChart
{
  GtkWidget parent_instance;
  TraceryTable *devices;
};

static const struct
{
  const char *key;
  const char *label;
} parts[] = {
  { "compute_ps", N_ ("Compute") },
  { "communication_ps", N_ ("Exposed Communication") },
  { "transfer_ps", N_ ("Transfers") },
  { "idle_ps", N_ ("Idle") },
};

G_DEFINE_FINAL_TYPE (AppSplitChart, app_split_chart, GTK_TYPE_WIDGET)

static guint
count_bars (AppSplitChart *self)
{
  return MIN (app_count_rows (self->devices), MAX_BARS);
}

static char *
dup_name (AppSplitChart *self, TraceryRow *row)
{
  g_autofree char *host = trc_dup_printable (tracery_row_get_string (row, "host"), 12);
  g_autofree char *device = trc_dup_printable (tracery_row_get_string (row, "device"), 16);

  /* The table titles its first column, the host, only where there are several. */
  return tracery_table_get_column_title (self->devices, 0) != NULL
             ? g_strdup_printf ("%s %s", host, device)
             : g_steal_pointer (&device);
}

static void
app_split_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AppSplitChart *self = APP_SPLIT_CHART (widget);
  int line = app_chart_get_line_height (widget), pitch = line + 10;
  double left = MARGIN, x = MARGIN, y = MARGIN + count_bars (self) * pitch + 2;
  TrcColor colors[G_N_ELEMENTS (parts)];
  TrcTheme theme;

  app_chart_get_theme (widget, &theme);
  memcpy (colors,
          (TrcColor[]){ theme.better, theme.worse, theme.hues[TRC_N_HUES * 5 / 12],
                        trc_color_mix (theme.dimmed, theme.dim_text, 0.15) },
          sizeof colors);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      app_chart_fill (snapshot, x, y + 2, line - 4, line - 4, colors[i]);
      x += line + 12 +
           app_chart_label (widget, snapshot, _ (parts[i].label), x + line, y, 0, theme.dim_text);
    }
  for (guint i = 0; i < count_bars (self); i++)
    {
      g_autoptr (TraceryRow) row = app_dup_row (self->devices, i);
      g_autofree char *name = dup_name (self, row);
      double width =
          app_chart_label (widget, snapshot, name, MARGIN, MARGIN + 3 + i * pitch, 0, theme.text);

      left = MAX (left, 2 * MARGIN + width);
    }

  for (guint i = 0; i < count_bars (self); i++)
    {
      g_autoptr (TraceryRow) row = app_dup_row (self->devices, i);

      x = left;
      for (gsize j = 0; j < G_N_ELEMENTS (parts); j++)
        {
          double share = (double) tracery_row_get_integer (row, parts[j].key) /
                         (double) MAX (tracery_row_get_integer (row, "duration_ps"), 1);
          double width = share * MAX (gtk_widget_get_width (widget) - MARGIN - left, 0);
          /* Translators: a percentage */
          g_autofree char *percent = g_strdup_printf (_ ("%.0f%%"), 100 * share);
          g_autofree char *named = g_strdup_printf ("%s %s", _ (parts[j].label), percent);

          app_chart_fill (snapshot, x, MARGIN + i * pitch, width, pitch - 4, colors[j]);
          if (width > 2.5 * line)
            app_chart_label (widget, snapshot,
                             width > 0.6 * line * (double) strlen (named) ? named : percent, x + 6,
                             MARGIN + 3 + i * pitch, 0, theme.text);
          x += width;
        }
    }
}

static void
app_split_chart_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{ // NOLINT(readability-non-const-parameter)
  int line = app_chart_get_line_height (widget);

  *minimum = *natural =
      orientation == GTK_ORIENTATION_VERTICAL
          ? 2 * MARGIN + (int) count_bars (APP_SPLIT_CHART (widget)) * (line + 10) + line
          : 200;
}

void
app_split_chart_set_devices (AppSplitChart *self, TraceryTable *devices)
{
  g_set_object (&self->devices, devices);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
app_split_chart_finalize (GObject *object)
{
  AppSplitChart *self = APP_SPLIT_CHART (object);

  g_clear_object (&self->devices);

  G_OBJECT_CLASS (app_split_chart_parent_class)->finalize (object);
}

static void
app_split_chart_class_init (AppSplitChartClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = app_split_chart_finalize;
  widget_class->snapshot = app_split_chart_snapshot;
  widget_class->measure = app_split_chart_measure;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
app_split_chart_init (AppSplitChart *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  app_look_watch (GTK_WIDGET (self), gtk_widget_queue_resize);
}
