/* SPDX-License-Identifier: MIT */

#pragma once

#include "core/app-session.h"

#include <adwaita.h>

/* The timeline's canvas. It scrolls its rows in a GtkScrolledWindow. The signal
 * "counter-picked" brings a counter and a time, which is G_MININT64 from the keyboard. */
#define APP_TYPE_TIMELINE (app_timeline_get_type ())
G_DECLARE_FINAL_TYPE (AppTimeline, app_timeline, APP, TIMELINE, GtkWidget)

void app_timeline_set_session (AppTimeline *self, AppSession *session);

/* Gives `host`, an ancestor, the "timeline." actions. */
void app_timeline_add_actions (AppTimeline *self, GtkWidget *host);

/* Takes the keys that reach `host`, an ancestor, while the timeline is shown. */
void app_timeline_take_keys (AppTimeline *self, GtkWidget *host);

void app_timeline_filter_tracks (AppTimeline *self, const char *text);
void app_timeline_step_search (AppTimeline *self, gboolean forward);
void app_timeline_export (AppTimeline *self, const char *format);

void app_timeline_show_host_offsets (AppTimeline *self);

/* The free space left of the overview and the ruler. */
void app_timeline_get_corner (AppTimeline *self, int *width, int *height);

/* For tests, which ask the painter what is where. */
TraceryTimeline *app_timeline_get_drawing (AppTimeline *self);
