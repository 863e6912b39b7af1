/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* The facts, arguments and links of the event that its `session` has selected. */
#define APP_TYPE_EVENT_DETAILS (app_event_details_get_type ())
G_DECLARE_FINAL_TYPE (AppEventDetails, app_event_details, APP, EVENT_DETAILS, AdwBin)

/* All of it as plain text, with nothing cut short. */
const char *app_event_details_get_text (AppEventDetails *self);
