/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* Edits the session's search text for whichever view is visible. Its properties
 * are `session` and `revealed`. */
#define APP_TYPE_SEARCH_BAR (app_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (AppSearchBar, app_search_bar, APP, SEARCH_BAR, AdwBin)

void app_search_bar_start (AppSearchBar *self);
