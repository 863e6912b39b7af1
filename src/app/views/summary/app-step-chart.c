/* SPDX-License-Identifier: MIT */

#include "app-step-chart.h"

#include "app-chart.h"
#include "core/app-compat.h"
#include "core/app-paint.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 12
#define PLOT_HEIGHT 110
#define MAX_SLOT_WIDTH 72

struct _AppStepChart
{
  GtkWidget parent_instance;
  GArray *bars;
  gint64 median_ps, longest_ps;
  guint selected; /* a bar */
};

enum
{
  SELECTED,
  ACTIVATED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (AppStepChart, app_step_chart, GTK_TYPE_WIDGET)

static const AppStepBar *
get_bar (AppStepChart *self, guint index)
{
  return &g_array_index (self->bars, AppStepBar, index);
}

/* The median's label has the right end to itself. */
static double
get_plot_width (AppStepChart *self)
{
  return MAX (gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN -
                  5 * app_chart_get_line_height (GTK_WIDGET (self)),
              1);
}

/* Where bars outnumber pixels, a slot holds several and shows the longest. */
static guint
count_slots (AppStepChart *self)
{
  return MAX (1, MIN (self->bars->len, (guint) (get_plot_width (self) / 2)));
}

static double
get_slot_width (AppStepChart *self)
{
  return MIN (get_plot_width (self) / count_slots (self), MAX_SLOT_WIDTH);
}

static guint
find_bar_in_slot (AppStepChart *self, guint slot, guint n_slots)
{
  guint longest = (guint) ((guint64) slot * self->bars->len / n_slots);

  for (guint i = longest; i < (guint64) (slot + 1) * self->bars->len / n_slots; i++)
    {
      if (i == self->selected)
        return i;
      if (get_bar (self, i)->duration_ps > get_bar (self, longest)->duration_ps)
        longest = i;
    }
  return longest;
}

static guint
find_bar_at (AppStepChart *self, double x)
{
  double slot = floor ((x - MARGIN) / get_slot_width (self));

  return self->bars->len > 0 && slot >= 0 && slot < count_slots (self)
             ? find_bar_in_slot (self, (guint) slot, count_slots (self))
             : G_MAXUINT;
}

static char *
describe (const AppStepBar *bar)
{
  g_autofree char *duration = tracery_format_value (bar->duration_ps, "picoseconds");

  return g_strdup_printf (bar->is_outlier ? _ ("Step %lld: %s, slow") : _ ("Step %lld: %s"),
                          (long long) bar->number, duration);
}

static void
app_step_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AppStepChart *self = APP_STEP_CHART (widget);
  int line = app_chart_get_line_height (widget);
  guint n_slots = count_slots (self), stride;
  double slot_width = get_slot_width (self), gap = slot_width > 4 ? ceil (slot_width / 6) : 0;
  double base = MARGIN + line + PLOT_HEIGHT,
         scale = PLOT_HEIGHT / (double) MAX (self->longest_ps, 1);
  double median_y = base - scale * (double) self->median_ps, right = MARGIN + slot_width * n_slots;
  g_autofree char *median = tracery_format_value (self->median_ps, "picoseconds");
  TrcTheme theme;

  app_chart_get_theme (widget, &theme);
  stride = (guint) ceil (3.0 * line / slot_width);
  for (guint slot = 0; slot < n_slots && self->bars->len > 0; slot++)
    {
      guint index = find_bar_in_slot (self, slot, n_slots);
      const AppStepBar *bar = get_bar (self, index);
      double x = MARGIN + slot * slot_width, height = MAX (scale * (double) bar->duration_ps, 1),
             middle = x + (slot_width - gap) / 2;
      g_autofree char *number =
          slot % stride == 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, bar->number) : NULL;

      app_chart_fill (snapshot, x, base - height, slot_width - gap, height,
                      bar->is_outlier ? theme.worse : theme.better);
      if (bar->is_outlier)
        app_chart_label (widget, snapshot, slot_width > 3 * line ? _ ("slow") : "!", middle,
                         base - height - line, 0.5, theme.mark);
      if (index == self->selected)
        app_chart_fill (snapshot, x - 1, base + 2, slot_width - gap + 2, 3, theme.text);
      if (number != NULL)
        app_chart_label (widget, snapshot, number, middle, base + 6, 0.5, theme.dim_text);
    }

  for (int x = MARGIN; x < right; x += 7)
    app_chart_fill (snapshot, x, median_y, 4, 1, theme.text);
  app_chart_label (widget, snapshot, _ ("median"), right + 8, median_y - line, 0, theme.dim_text);
  app_chart_label (widget, snapshot, median, right + 8, median_y, 0, theme.text);
}

static void
app_step_chart_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{ // NOLINT(readability-non-const-parameter)
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                            ? PLOT_HEIGHT + 2 * MARGIN + 2 * app_chart_get_line_height (widget) + 4
                            : 200;
}

static gboolean
app_step_chart_query_tooltip (GtkWidget *widget,
                              int x,
                              int y,
                              gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  AppStepChart *self = APP_STEP_CHART (widget);
  guint index = by_keyboard ? self->selected : find_bar_at (self, x);
  g_autofree char *text = index < self->bars->len ? describe (get_bar (self, index)) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
select_bar (AppStepChart *self, guint index)
{
  g_autofree char *text = NULL;

  if (index >= self->bars->len)
    return;

  self->selected = index;
  app_announce (GTK_WIDGET (self), text = describe (get_bar (self, index)));
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, signals[SELECTED], 0, get_bar (self, index)->position);
}

static void
activate (AppStepChart *self)
{
  if (self->selected < self->bars->len)
    g_signal_emit (self, signals[ACTIVATED], 0, get_bar (self, self->selected)->position);
}

static void
on_pressed (AppStepChart *self, int n_presses, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  select_bar (self, find_bar_at (self, x));
  if (n_presses == 2)
    activate (self);
}

static gboolean
on_key (AppStepChart *self, guint key)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    select_bar (self, self->selected + (key == GDK_KEY_Left ? G_MAXUINT : 1));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    select_bar (self, key == GDK_KEY_Home ? 0 : self->bars->len - 1);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    activate (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void
app_step_chart_set_summary (AppStepChart *self, AppSummary *summary)
{
  g_array_unref (self->bars);
  self->bars = g_array_ref (summary->bars);
  self->median_ps = summary->median_ps;
  self->longest_ps = summary->longest_ps;
  self->selected = summary->slowest_bar;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
app_step_chart_finalize (GObject *object)
{
  AppStepChart *self = APP_STEP_CHART (object);

  g_array_unref (self->bars);

  G_OBJECT_CLASS (app_step_chart_parent_class)->finalize (object);
}

static void
app_step_chart_class_init (AppStepChartClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = app_step_chart_finalize;
  widget_class->snapshot = app_step_chart_snapshot;
  widget_class->measure = app_step_chart_measure;
  widget_class->query_tooltip = app_step_chart_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  signals[SELECTED] = g_signal_new ("step-selected", APP_TYPE_STEP_CHART, G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[ACTIVATED] = g_signal_new ("step-activated", APP_TYPE_STEP_CHART, G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
app_step_chart_init (AppStepChart *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->bars = g_array_new (FALSE, FALSE, sizeof (AppStepBar));
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  app_look_watch (GTK_WIDGET (self), gtk_widget_queue_resize);
}
