/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* The Timeline page: the canvas, its controls and the details of its selection. */
#define APP_TYPE_TIMELINE_VIEW (app_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (AppTimelineView, app_timeline_view, APP, TIMELINE_VIEW, AdwBin)

/* Lets the timeline's letter keys work wherever in `host` the focus is. */
void app_timeline_view_take_keys (AppTimelineView *self, GtkWidget *host);
