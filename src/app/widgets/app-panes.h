/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* Keeps the end child at the share of the room that a key of the settings gives,
 * and stores there what the user makes of it. */
void app_panes_remember (GtkPaned *paned, const char *key);
