/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-job.h"

#include <gtk/gtk.h>

typedef gboolean (*AppWriteFunc) (const AppInput *input,
                                  GOutputStream *stream,
                                  GCancellable *cancellable,
                                  GError **error);

/* Asks where to save, runs `write` in another thread and says how it went. The
 * suggested name is the document's, followed by `suffix`, such as ".csv". */
void app_export (GtkWidget *widget, const char *suffix, AppWriteFunc write, const AppInput *input);

/* The same for what is written already. Takes over a GMemoryOutputStream. */
void app_export_memory (GtkWidget *widget, const char *suffix, GOutputStream *memory);

/* Shows plain text for a moment in a widget's window. */
void app_show_toast (GtkWidget *widget, const char *text);

/* Puts text on the clipboard, and says so. */
void app_copy_text (GtkWidget *widget, const char *text);
