/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-session.h"

#include <gtk/gtk.h>

typedef void (*AppSetSessionFunc) (GtkWidget *view, AppSession *session);

/* Gives a widget class its only property, `session`. `set_session` runs once,
 * after the template is built. The session lives as long as the view does. */
void app_view_class_install_session (GtkWidgetClass *widget_class, AppSetSessionFunc set_session);

/* The session of the view that a widget is, or is a part of. */
AppSession *app_view_get_session (GtkWidget *part);

/* Shows plain text for a moment, through that session. */
void app_show_toast (GtkWidget *part, const char *text);

/* Puts text on the clipboard, and says so. */
void app_copy_text (GtkWidget *part, const char *text);

/* Calls `changed (view)` when a property of the session changes. */
void app_view_watch (gpointer view, AppSession *session, const char *property, GCallback changed);
