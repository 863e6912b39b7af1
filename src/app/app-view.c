/* SPDX-License-Identifier: MIT */

#include "app-view.h"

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

void
app_view_watch (gpointer view, AppSession *session, const char *property, GCallback changed)
{
  g_autofree char *signal = g_strconcat ("notify::", property, NULL);

  g_signal_connect_object (session, signal, changed, view, G_CONNECT_SWAPPED);
}
