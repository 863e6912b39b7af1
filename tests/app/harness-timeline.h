/* SPDX-License-Identifier: MIT */

#pragma once

#include "harness.h"
#include "views/timeline/app-timeline.h"

#include <api/trc-painters.h>

#define US G_GINT64_CONSTANT (1000000)

/* A window that shows all of the trace, not only where the work is. */
AppWindow *test_window_new_whole (const char *path);

AppTimeline *test_get_timeline (AppWindow *window);
TrcTimeline *test_get_painter (AppWindow *window);
TrcRange test_get_visible_range (AppWindow *window);

/* Where a time is drawn. */
double test_get_x (AppWindow *window, gint64 time_ps);

/* The middle of the first lane of the row that has this name, or -1. */
double test_get_row_y (AppWindow *window, const char *name);

/* The middle of the first recorded event that has this name. */
graphene_point_t test_locate_event (AppWindow *window, const char *name);
void test_click_event (AppWindow *window, const char *name);

/* The name of the selected event, or NULL. */
const char *test_get_selected (AppWindow *window);
