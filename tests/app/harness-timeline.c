/* SPDX-License-Identifier: MIT */

#include "harness-timeline.h"

AppTimeline *
test_get_timeline (AppWindow *window)
{
  AppTimeline *timeline = test_find_widget (window, APP_TYPE_TIMELINE);

  g_assert_nonnull (timeline);
  return timeline;
}

TrcTimeline *
test_get_painter (AppWindow *window)
{
  return trc_timeline_get_painter (app_timeline_get_drawing (test_get_timeline (window)));
}

TrcRange
test_get_visible_range (AppWindow *window)
{
  TraceryTimeline *drawing = app_timeline_get_drawing (test_get_timeline (window));

  return (TrcRange){ tracery_timeline_get_start (drawing), tracery_timeline_get_end (drawing) };
}

double
test_get_x (AppWindow *window, gint64 time_ps)
{
  TrcRange range = test_get_visible_range (window);
  int left, top;

  app_timeline_get_corner (test_get_timeline (window), &left, &top);
  return left + (gtk_widget_get_width (GTK_WIDGET (test_get_timeline (window))) - left) *
                    (double) (time_ps - range.start_ps) / (double) (range.end_ps - range.start_ps);
}

double
test_get_row_y (AppWindow *window, const char *name)
{
  TrcRowInfo row;

  for (guint i = 0; trc_timeline_get_row (test_get_painter (window), i, &row); i++)
    if (strstr (row.name, name) != NULL)
      return row.y + 10;
  return -1;
}

graphene_point_t
test_locate_event (AppWindow *window, const char *name)
{
  g_autoptr (TraceryFilter) filter = g_object_new (TRACERY_TYPE_FILTER, "name", name, NULL);
  g_autoptr (TraceryEventSet) events = tracery_document_find_events (
      app_session_get_document (app_window_get_session (window)), filter, NULL, NULL);
  g_autoptr (TraceryEvent) event = g_list_model_get_item (G_LIST_MODEL (events), 0);
  cairo_rectangle_t box;

  g_assert_true (
      trc_timeline_locate_event (test_get_painter (window), tracery_event_get_id (event), &box));
  return GRAPHENE_POINT_INIT ((float) (box.x + box.width / 2), (float) (box.y + box.height / 2));
}

void
test_click_event (AppWindow *window, const char *name)
{
  graphene_point_t point = test_locate_event (window, name);

  test_click (test_get_timeline (window), point.x, point.y);
}

const char *
test_get_selected (AppWindow *window)
{
  TraceryEvent *event = app_session_get_event (app_window_get_session (window));

  return event != NULL ? tracery_event_get_name (event) : NULL;
}

AppWindow *
test_window_new_whole (const char *path)
{
  AppWindow *window = test_window_new (path);

  test_activate (test_get_timeline (window), "timeline.show-all");
  return window;
}
