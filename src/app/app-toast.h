/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* Shows plain text for a moment in a widget's window. */
void app_show_toast (GtkWidget *widget, const char *text);

/* Puts text on the clipboard, and says so. */
void app_copy_text (GtkWidget *widget, const char *text);
