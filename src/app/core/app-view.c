/* SPDX-License-Identifier: MIT */

#include "app-view.h"

#include <glib/gi18n.h>

static void
set_property (GObject *view, guint id, const GValue *value, GParamSpec *pspec)
{
  AppSetSessionFunc set_session = (AppSetSessionFunc) g_param_spec_get_qdata (
      pspec, g_quark_from_static_string ("set-session"));

  g_object_set_data_full (view, "session", g_value_dup_object (value), g_object_unref);
  set_session (GTK_WIDGET (view), g_value_get_object (value));
}

void
app_view_class_install_session (GtkWidgetClass *widget_class, AppSetSessionFunc set_session)
{
  GParamSpec *pspec = g_param_spec_object ("session", NULL, NULL, APP_TYPE_SESSION,
                                           G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS);

  g_param_spec_set_qdata (pspec, g_quark_from_static_string ("set-session"),
                          (gpointer) set_session);
  G_OBJECT_CLASS (widget_class)->set_property = set_property;
  g_object_class_install_property (G_OBJECT_CLASS (widget_class), 1, pspec);
}

AppSession *
app_view_get_session (GtkWidget *part)
{
  for (GtkWidget *widget = part; widget != NULL; widget = gtk_widget_get_parent (widget))
    {
      AppSession *session = g_object_get_data (G_OBJECT (widget), "session");

      if (session != NULL)
        return session;
    }
  g_return_val_if_reached (NULL);
}

void
app_show_toast (GtkWidget *part, const char *text)
{
  app_session_show_toast (app_view_get_session (part), text);
}

void
app_copy_text (GtkWidget *part, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (part), text);
  app_show_toast (part, _ ("Copied to clipboard"));
}

void
app_view_watch (gpointer view, AppSession *session, const char *property, GCallback changed)
{
  g_autofree char *signal = g_strconcat ("notify::", property, NULL);

  g_signal_connect_object (session, signal, changed, view, G_CONNECT_SWAPPED);
}
