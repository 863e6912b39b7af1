/* SPDX-License-Identifier: MIT */

#include "app-cost-gutter.h"

#include "core/app-compat.h"

#include <math.h>

#define PADDING_PX 4
#define FIGURE_SCALE 0.78

struct _AppCostGutter
{
  GtkSourceGutterRenderer parent_instance;
  AppLineCosts *costs;
  char *file;
  int column_width;
  gboolean narrow;
};

G_DEFINE_FINAL_TYPE (AppCostGutter, app_cost_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

/* The figures take the interface's font and colour, which are narrower and stronger than the
 * code's. */
static GtkWidget *
get_frame (AppCostGutter *self)
{
  return gtk_widget_get_parent (
      GTK_WIDGET (gtk_source_gutter_renderer_get_view (GTK_SOURCE_GUTTER_RENDERER (self))));
}

static PangoLayout *
create_layout (AppCostGutter *self, const char *text)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (get_frame (self), text);
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (FIGURE_SCALE));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, attributes);
  pango_attr_list_unref (attributes);
  return layout;
}

/* Orange for a cost or a rise and blue for a fall, which colour-blind people can tell apart. */
static void
draw_cell (AppCostGutter *self,
           GtkSnapshot *snapshot,
           graphene_rect_t cell,
           gint64 value,
           double heat)
{
  g_autofree char *text = app_line_costs_format (self->costs, value);
  g_autoptr (PangoLayout) layout = create_layout (self, text);
  float strength = (float) fabs (heat), alpha = 0.28F + 0.3F * strength;
  float length = MAX (2, roundf (strength * (cell.size.width - 1)));
  GdkRGBA bar =
      heat < 0 ? (GdkRGBA){ 0.21F, 0.52F, 0.89F, alpha } : (GdkRGBA){ 1, 0.47F, 0, alpha };
  GdkRGBA ink;
  int width, height;

  gtk_snapshot_append_color (snapshot, &bar,
                             &GRAPHENE_RECT_INIT (cell.origin.x + cell.size.width - length,
                                                  cell.origin.y + 1, length, cell.size.height - 2));

  app_get_text_color (get_frame (self), &ink);
  pango_layout_get_pixel_size (layout, &width, &height);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot,
      &GRAPHENE_POINT_INIT (cell.origin.x + cell.size.width - (float) (width + PADDING_PX),
                            cell.origin.y + roundf ((cell.size.height - (float) height) / 2)));
  gtk_snapshot_append_layout (snapshot, layout, &ink);
  gtk_snapshot_restore (snapshot);
}

static const AppLineCost *
find_cost (AppCostGutter *self, guint line)
{
  return self->costs != NULL && self->file != NULL
             ? app_line_costs_find (self->costs, self->file, line)
             : NULL;
}

static void
app_cost_gutter_snapshot_line (GtkSourceGutterRenderer *renderer,
                               GtkSnapshot *snapshot,
                               GtkSourceGutterLines *lines,
                               guint line)
{
  AppCostGutter *self = APP_COST_GUTTER (renderer);
  const AppLineCost *cost = find_cost (self, line + 1);
  float width = (float) self->column_width;
  GtkTextView *view = gtk_source_gutter_lines_get_view (lines);
  GtkTextIter iter;
  int y, height;

  if (cost == NULL)
    return;

  gtk_source_gutter_lines_get_iter_at_line (lines, &iter, line);
  gtk_text_view_get_line_yrange (view, &iter, &y, &height);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_LEFT, 0, y, NULL, &y);
  if (cost->self != 0 && !self->narrow)
    draw_cell (self, snapshot, GRAPHENE_RECT_INIT (0, (float) y, width, (float) height), cost->self,
               app_line_costs_get_self_heat (self->costs, cost));
  if (cost->total != 0)
    draw_cell (self, snapshot,
               GRAPHENE_RECT_INIT (self->narrow ? 0 : width, (float) y, width, (float) height),
               cost->total, app_line_costs_get_total_heat (self->costs, cost));
}

static gboolean
app_cost_gutter_query_tooltip (GtkWidget *widget,
                               int x,
                               int y,
                               gboolean by_keyboard,
                               GtkTooltip *tooltip)
{
  AppCostGutter *self = APP_COST_GUTTER (widget);
  GtkTextView *view =
      GTK_TEXT_VIEW (gtk_source_gutter_renderer_get_view (GTK_SOURCE_GUTTER_RENDERER (self)));
  g_autofree char *text = NULL;
  const AppLineCost *cost;
  GtkTextIter iter;

  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_LEFT, x, y, NULL, &y);
  gtk_text_view_get_line_at_y (view, &iter, y, NULL);
  if ((cost = find_cost (self, (guint) gtk_text_iter_get_line (&iter) + 1)) == NULL)
    return FALSE;

  text = app_line_costs_describe (self->costs, cost);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
app_cost_gutter_finalize (GObject *object)
{
  AppCostGutter *self = APP_COST_GUTTER (object);

  g_clear_object (&self->costs);
  g_free (self->file);

  G_OBJECT_CLASS (app_cost_gutter_parent_class)->finalize (object);
}

static void
app_cost_gutter_class_init (AppCostGutterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = app_cost_gutter_finalize;
  widget_class->query_tooltip = app_cost_gutter_query_tooltip;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = app_cost_gutter_snapshot_line;
}

static void
app_cost_gutter_init (AppCostGutter *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static int
measure_figure (AppCostGutter *self, gint64 value)
{
  g_autofree char *text = app_line_costs_format (self->costs, value);
  g_autoptr (PangoLayout) layout = create_layout (self, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* The hottest lines stand for all, so that the code does not shift from file to file. */
static int
measure_column (AppCostGutter *self)
{
  const AppLineCost *cost;
  int width = 0;

  for (guint i = 0; i < 32 && (cost = app_line_costs_get (self->costs, i)) != NULL; i++)
    {
      int own = measure_figure (self, cost->self), total = measure_figure (self, cost->total);

      width = MAX (width, MAX (own, total));
    }
  return width + 3 * PADDING_PX;
}

void
app_cost_gutter_set_narrow (AppCostGutter *self, gboolean narrow)
{
  self->narrow = narrow;
  gtk_widget_set_size_request (GTK_WIDGET (self), (narrow ? 1 : 2) * self->column_width, -1);
}

gboolean
app_cost_gutter_get_narrow (AppCostGutter *self)
{
  return self->narrow;
}

void
app_cost_gutter_set_costs (AppCostGutter *self, AppLineCosts *costs, const char *file)
{
  char *copy = g_strdup (file);

  if (g_set_object (&self->costs, costs) && costs != NULL)
    self->column_width = measure_column (self);
  app_cost_gutter_set_narrow (self, self->narrow);
  g_free (self->file);
  self->file = copy;
  gtk_widget_set_visible (GTK_WIDGET (self), costs != NULL && file != NULL &&
                                                 app_line_costs_get_last_line (costs, file) > 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
