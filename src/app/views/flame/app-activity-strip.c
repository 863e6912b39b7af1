/* SPDX-License-Identifier: MIT */

#include "app-activity-strip.h"

#include "core/app-text.h"

#include "core/app-compat.h"
#include "core/app-job.h"
#include "core/app-paint.h"
#include "core/app-view.h"

#include <glib/gi18n.h>
#include <math.h>
#include <paint/trc-theme.h>

#define N_BINS 200
#define BINS_PER_KEY 5
#define BARS_HEIGHT 30
#define PADDING 4

struct _AppActivityStrip
{
  GtkWidget parent_instance;
  AppSession *session;
  AppJob job;
  double heights[N_BINS]; /* from 0 to 1 */
  gint64 start_ps, bin_ps;
  gboolean is_dragging;
  int anchor, reach; /* bins at the ends of the drag */
};

G_DEFINE_FINAL_TYPE (AppActivityStrip, app_activity_strip, GTK_TYPE_WIDGET)

/* The selected bins run from `first` up to `end`. */
static gboolean
get_bins (AppActivityStrip *self, int *first, int *end)
{
  gint64 start_ps = 0, end_ps = 0;

  *first = MIN (self->anchor, self->reach);
  *end = MAX (self->anchor, self->reach) + 1;
  if (self->is_dragging || self->bin_ps == 0 ||
      !app_session_get_selected_range (self->session, &start_ps, &end_ps))
    return self->is_dragging;

  *first = (int) CLAMP ((start_ps - self->start_ps) / self->bin_ps, 0, N_BINS - 1);
  *end = (int) CLAMP ((end_ps - self->start_ps) / self->bin_ps, *first + 1, N_BINS);
  return TRUE;
}

static void
select_bins (AppActivityStrip *self, int first, int end)
{
  gint64 start_ps = self->start_ps + first * self->bin_ps,
         end_ps = self->start_ps + end * self->bin_ps;
  g_autofree char *text = app_describe_range (start_ps, end_ps);

  if (self->bin_ps == 0)
    return;
  app_session_select_range (self->session, start_ps, end_ps, NULL);
  app_announce (GTK_WIDGET (self), text);
}

static int
bin_at (AppActivityStrip *self, double x)
{
  return (int) CLAMP (x * N_BINS / MAX (gtk_widget_get_width (GTK_WIDGET (self)), 1), 0,
                      N_BINS - 1);
}

static void
on_drag_update (AppActivityStrip *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x = 0;

  gtk_gesture_drag_get_start_point (drag, &x, NULL);
  self->is_dragging |= gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int) dx, 0);
  self->anchor = bin_at (self, x);
  self->reach = bin_at (self, x + dx);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A click without a drag clears the range. */
static void
on_drag_end (AppActivityStrip *self)
{
  if (self->is_dragging)
    select_bins (self, MIN (self->anchor, self->reach), MAX (self->anchor, self->reach) + 1);
  else
    g_object_set (self->session, "selection", NULL, NULL);
  self->is_dragging = FALSE;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The arrows move the range, and with Shift its end. */
static gboolean
on_key (AppActivityStrip *self, guint keyval, guint keycode, GdkModifierType state)
{
  int step = keyval == GDK_KEY_Left ? -BINS_PER_KEY : BINS_PER_KEY, first, end;

  if ((keyval != GDK_KEY_Left && keyval != GDK_KEY_Right) ||
      (state & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return FALSE;

  if (!get_bins (self, &first, &end))
    select_bins (self, 0, N_BINS / 10);
  else if (state & GDK_SHIFT_MASK)
    select_bins (self, first, CLAMP (end + step, first + 1, N_BINS));
  else
    select_bins (self, first + CLAMP (step, -first, N_BINS - end),
                 end + CLAMP (step, -first, N_BINS - end));
  return TRUE;
}

static void
set_color (cairo_t *cr, TrcColor color)
{
  cairo_set_source_rgb (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0);
}

static void
fill (cairo_t *cr, TrcColor color, double left, double top, double right, double bottom)
{
  set_color (cr, color);
  cairo_rectangle (cr, round (left), round (top), round (right) - round (left),
                   round (bottom) - round (top));
  cairo_fill (cr);
}

static void
draw_times (AppActivityStrip *self, cairo_t *cr, const AppLook *look, int width)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);

  pango_layout_set_font_description (layout, look->font);
  for (int bin = 0; bin <= N_BINS; bin += N_BINS / 4)
    {
      g_autofree char *text =
          tracery_format_value (self->start_ps + bin * self->bin_ps, "picoseconds");
      int text_width;

      pango_layout_set_text (layout, text, -1);
      pango_layout_get_pixel_size (layout, &text_width, NULL);
      cairo_move_to (cr,
                     PADDING + round ((double) (width - 2 * PADDING - text_width) * bin / N_BINS),
                     PADDING + BARS_HEIGHT + 1);
      pango_cairo_show_layout (cr, layout);
    }
}

static void
paint (gpointer data, cairo_t *cr, int width, int height)
{
  AppActivityStrip *self = data;
  double bin_width = (double) width / N_BINS, base = PADDING + BARS_HEIGHT;
  g_auto (AppLook) look = { 0 };
  int first, end;
  gboolean has_range = get_bins (self, &first, &end);
  TrcTheme theme;

  app_look_init (&look, GTK_WIDGET (self));
  trc_theme_init (&theme, look.dark, look.high_contrast);
  fill (cr, theme.shade, 0, 0, width, height);
  if (has_range)
    fill (cr, trc_color_mix (theme.shade, theme.accent, 0.18), first * bin_width, 0,
          end * bin_width, height);
  for (int bin = 0; bin < N_BINS; bin++)
    fill (cr,
          trc_color_mix (theme.shade,
                         !has_range || (bin >= first && bin < end) ? theme.accent : theme.dim_text,
                         0.6),
          bin * bin_width, base - ceil (self->heights[bin] * BARS_HEIGHT), (bin + 1) * bin_width,
          base);
  if (has_range)
    {
      fill (cr, theme.accent, first * bin_width, 0, first * bin_width + 1, height);
      fill (cr, theme.accent, end * bin_width - 1, 0, end * bin_width, height);
    }
  fill (cr, theme.line, 0, height - 1, width, height);
  set_color (cr, theme.dim_text);
  draw_times (self, cr, &look, width);
}

static void
app_activity_strip_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  app_paint (widget, snapshot, paint, widget);
}

static void
app_activity_strip_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *minimum,
                            int *natural,
                            int *minimum_baseline,
                            int *natural_baseline)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "0");
  int text_height;

  pango_layout_get_pixel_size (layout, NULL, &text_height);
  *minimum = *natural =
      orientation == GTK_ORIENTATION_VERTICAL ? PADDING + BARS_HEIGHT + text_height : 0;
}

static gpointer
count (AppInput *input, GCancellable *cancellable, GError **error)
{
  return tracery_profile_compute_activity (input->object, N_BINS, input->filter, cancellable,
                                           error);
}

/* An error shows in the graph, which asks the same of the same samples. */
static void
on_counted (gpointer owner, gpointer table, const AppInput *input, const GError *error)
{
  AppActivityStrip *self = owner;
  double highest = 1;

  for (guint bin = 0; bin < N_BINS; bin++)
    {
      g_autoptr (TraceryRow) row = table != NULL ? g_list_model_get_item (table, bin) : NULL;

      self->heights[bin] = row != NULL ? fabs ((double) tracery_row_get_integer (row, "total")) : 0;
      highest = MAX (highest, self->heights[bin]);
      if (bin == 0 && row != NULL)
        {
          self->start_ps = tracery_row_get_integer (row, "from_ps");
          self->bin_ps = tracery_row_get_integer (row, "to_ps") - self->start_ps;
        }
    }
  for (guint bin = 0; bin < N_BINS; bin++)
    self->heights[bin] /= highest;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
app_activity_strip_set_samples (AppActivityStrip *self,
                                TraceryProfile *profile,
                                TraceryFilter *filter)
{
  gboolean is_timed = profile != NULL && tracery_profile_get_timed (profile);

  gtk_widget_set_visible (GTK_WIDGET (self), is_timed);
  app_job_cancel (&self->job);
  if (is_timed)
    app_job_start (&self->job, self, count, on_counted,
                   &(AppInput){ .object = profile, .filter = filter });
}

void
app_activity_strip_set_session (AppActivityStrip *self, AppSession *session)
{
  self->session = session;
  app_view_watch (self, session, "selection", G_CALLBACK (gtk_widget_queue_draw));
}

static void
app_activity_strip_dispose (GObject *object)
{
  AppActivityStrip *self = APP_ACTIVITY_STRIP (object);

  app_job_cancel (&self->job);

  G_OBJECT_CLASS (app_activity_strip_parent_class)->dispose (object);
}

static void
app_activity_strip_class_init (AppActivityStripClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = app_activity_strip_dispose;
  widget_class->snapshot = app_activity_strip_snapshot;
  widget_class->measure = app_activity_strip_measure;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
app_activity_strip_init (AppActivityStrip *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_object_set (self, "focusable", TRUE, "tooltip-text",
                _ ("Drag or Use the Arrow Keys to Select a Range of Time"), NULL);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "text");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Activity over time"), -1);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  app_look_watch (GTK_WIDGET (self), gtk_widget_queue_resize);
}
