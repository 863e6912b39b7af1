/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-session.h"

#include <gtk/gtk.h>

typedef void (*AppSetSessionFunc) (GtkWidget *view, AppSession *session);

/* Gives a widget class its only property, `session`. `set_session` runs once,
 * after the template is built. The session lives as long as the view does. */
void app_view_class_install_session (GtkWidgetClass *widget_class, AppSetSessionFunc set_session);

/* Calls `changed (view)` when a property of the session changes. */
void app_view_watch (gpointer view, AppSession *session, const char *property, GCallback changed);
