/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

#define APP_TYPE_FLAME_VIEW (app_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (AppFlameView, app_flame_view, APP, FLAME_VIEW, AdwBin)
