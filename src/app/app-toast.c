/* SPDX-License-Identifier: MIT */

#include "app-toast.h"

#include "app-window.h"

#include <base/trc-escape.h>
#include <glib/gi18n.h>

#define MAX_TOAST_LENGTH 200

void
app_show_toast (GtkWidget *widget, const char *text)
{
  g_autofree char *printable = trc_dup_printable (text, MAX_TOAST_LENGTH);
  g_autofree char *markup = g_markup_escape_text (printable, -1);

  if (app_window_find (widget) != NULL)
    app_window_add_toast (app_window_find (widget), adw_toast_new (markup));
}

void
app_copy_text (GtkWidget *widget, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  app_show_toast (widget, _ ("Copied to clipboard"));
}
