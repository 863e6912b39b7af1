/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* Text from a file, made harmless and short enough to lay out. */
void app_label_set_printable (GtkLabel *label, const char *text);

/* The last part of a file's name, likewise. */
char *app_dup_file_name (GFile *file);

/* A count with the locale's separators. */
char *app_format_count (guint64 count);
