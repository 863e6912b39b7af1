/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* A line of news below the header bar, with one button. Its properties are
 * `button-label` and `action-name`. */
#define APP_TYPE_NOTICE (app_notice_get_type ())
G_DECLARE_FINAL_TYPE (AppNotice, app_notice, APP, NOTICE, AdwBin)

/* NULL hides the notice. */
void app_notice_set_text (AppNotice *self, const char *text);
