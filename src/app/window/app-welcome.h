/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

#define APP_TYPE_WELCOME (app_welcome_get_type ())
G_DECLARE_FINAL_TYPE (AppWelcome, app_welcome, APP, WELCOME, AdwBin)

/* The same recent files, for a menu. */
GMenuModel *app_welcome_get_recent_menu (AppWelcome *self);
