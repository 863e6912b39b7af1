/* SPDX-License-Identifier: MIT */

#include "harness-timeline.h"

#include "views/summary/app-step-chart.h"

/* It marks no steps. Its "tick" events start at 0, 100, 200, 700 and 800 µs. */
#define TICKS "ticks.xplane.pb"

static gboolean
is_enabled (AppWindow *window, const char *action)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (window), action);
}

static void
use_ticks (AppWindow *window)
{
  test_click_event (window, "tick");
  test_activate (window, "win.use-as-step-marker");
}

static void
test_by_keyboard_and_back (void)
{
  AppWindow *window = test_window_new (TICKS);
  AppSession *session = app_window_get_session (window);
  TrcRange before, after;

  g_assert_false (is_enabled (window, "use-as-step-marker"));
  g_assert_false (is_enabled (window, "use-default-steps"));
  test_click_event (window, "tick");
  test_keys ("f");
  before = test_get_visible_range (window);
  g_assert_cmpfloat (test_get_row_y (window, "Steps"), <, 0);

  test_keys ("Menu");
  test_keys ("t");
  test_assert_shows (window, "Steps are marked by “tick”");
  TEST_WAIT_FOR (test_get_row_y (window, "Steps") > 0);
  after = test_get_visible_range (window);
  g_assert_cmpint (after.start_ps, ==, before.start_ps);
  g_assert_cmpint (after.end_ps, ==, before.end_ps);
  g_assert_cmpstr (test_get_selected (window), ==, "tick");

  test_activate (window, "win.view::summary");
  test_assert_shows (window, "Step 2 is slow: 500.0 µs, against a median of 100.0 µs");

  test_click_middle_of (test_find_text (window, "Use Default Steps"));
  test_assert_shows (window, "No steps were found");
  g_assert_null (app_session_get_step_name (session));
  g_assert_null (test_find_widget (window, APP_TYPE_STEP_CHART));
  test_window_close (window);
}

static void
test_lasts_until_other_files (void)
{
  AppWindow *window = test_window_new (TICKS);
  AppSession *session = app_window_get_session (window);
  g_autoptr (TraceryDocument) first = NULL;

  use_ticks (window);
  first = g_object_ref (app_session_get_document (session));
  test_activate (window, "win.reload");
  TEST_WAIT_FOR (app_session_get_document (session) != first);
  TEST_WAIT_FOR (test_get_row_y (window, "Steps") > 0);
  g_assert_cmpstr (app_session_get_step_name (session), ==, "tick");

  test_window_open (window, "small.xplane.pb");
  g_assert_null (app_session_get_step_name (session));
  test_window_close (window);
}

static void
test_keeps_a_selection_of_derived_tracks (void)
{
  AppWindow *window = test_window_new (TICKS);
  AppSession *session = app_window_get_session (window);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (TraceryTrack) steps = NULL;
  gint64 start_ps, end_ps;
  GArray *kept;
  guint id;

  use_ticks (window);
  steps =
      g_list_model_get_item (tracery_analysis_get_tracks (app_session_get_analysis (session)), 0);
  id = tracery_track_get_id (steps);
  g_array_append_val (tracks, id);
  app_session_select_range (session, 10 * US, 300 * US, tracks);

  app_session_set_step_name (session, "work");
  test_settle ();
  g_assert_true (app_session_get_selected_range (session, &start_ps, &end_ps));
  g_assert_cmpint (start_ps, ==, 10 * US);
  g_assert_cmpint (end_ps, ==, 300 * US);
  kept = app_session_get_selected_tracks (session);
  g_assert_cmpuint (kept->len, ==, 1);
  g_assert_cmpuint (g_array_index (kept, guint, 0), ==, id);
  test_window_close (window);
}

static void
test_both_sides_of_a_comparison (void)
{
  AppWindow *window = test_window_new (TICKS);
  AppSession *session = app_window_get_session (window);
  g_autofree char *path = test_find_file (TICKS);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  use_ticks (window);
  g_action_group_activate_action (G_ACTION_GROUP (window), "compare-uris",
                                  g_variant_new_strv ((const char *[]){ uri }, 1));
  TEST_WAIT_FOR (app_session_get_compared_document (session) != NULL);
  g_assert_cmpstr (tracery_document_get_step_name (app_session_get_compared_document (session)), ==,
                   "tick");

  test_activate (window, "win.view::timeline");
  test_activate (window, "win.use-default-steps");
  g_assert_null (tracery_document_get_step_name (app_session_get_compared_document (session)));
  g_assert_nonnull (test_find_widget (window, APP_TYPE_TIMELINE));
  test_window_close (window);
}

int
main (int argc, char **argv)
{
  test_app_init (&argc, &argv);
  g_test_add_func ("/step-marker/keyboard", test_by_keyboard_and_back);
  g_test_add_func ("/step-marker/reload", test_lasts_until_other_files);
  g_test_add_func ("/step-marker/selection", test_keeps_a_selection_of_derived_tracks);
  g_test_add_func ("/step-marker/comparison", test_both_sides_of_a_comparison);
  return test_app_run ();
}
