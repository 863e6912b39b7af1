/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* Tells of the event or range that its `session` has selected, and is hidden when there is none. */
#define APP_TYPE_DETAILS (app_details_get_type ())
G_DECLARE_FINAL_TYPE (AppDetails, app_details, APP, DETAILS, AdwBin)

/* Shows what a memory counter holds at a time or, given G_MININT64, at its peak. */
void app_details_show_allocations (AppDetails *self, guint counter, gint64 time_ps);
