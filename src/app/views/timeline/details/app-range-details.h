/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* The totals of the range that its `session` has selected. */
#define APP_TYPE_RANGE_DETAILS (app_range_details_get_type ())
G_DECLARE_FINAL_TYPE (AppRangeDetails, app_range_details, APP, RANGE_DETAILS, AdwBin)

void app_range_details_export (AppRangeDetails *self);
