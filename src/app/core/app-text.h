/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* Text from a file, made harmless and short enough to lay out. */
void app_label_set_printable (GtkLabel *label, const char *text);

/* The last part of a file's name, likewise. */
char *app_dup_file_name (GFile *file);

/* The same for a document of several files: "a.pb and 2 more files". */
char *app_describe_files (GFile *first, guint count);

/* "From 1.5 s to 2 s" */
char *app_describe_range (gint64 start_ps, gint64 end_ps);

/* A count with the locale's separators. */
char *app_format_count (guint64 count);
