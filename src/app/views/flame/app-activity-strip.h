/* SPDX-License-Identifier: MIT */

#pragma once

#include "core/app-session.h"

#include <gtk/gtk.h>

/* A profile's samples against time. Dragging or the arrow keys set the session's selected range. */
#define APP_TYPE_ACTIVITY_STRIP (app_activity_strip_get_type ())
G_DECLARE_FINAL_TYPE (AppActivityStrip, app_activity_strip, APP, ACTIVITY_STRIP, GtkWidget)

void app_activity_strip_set_session (AppActivityStrip *self, AppSession *session);

/* The strip is hidden unless there is a profile with timestamps. */
void app_activity_strip_set_samples (AppActivityStrip *self,
                                     TraceryProfile *profile,
                                     TraceryFilter *filter);
