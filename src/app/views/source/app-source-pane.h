/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

#define APP_TYPE_SOURCE_PANE (app_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (AppSourcePane, app_source_pane, APP, SOURCE_PANE, AdwBin)
