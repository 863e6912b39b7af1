/* SPDX-License-Identifier: MIT */

#include "app-flame-view.h"

#include "app-view.h"

struct _AppFlameView
{
  AdwBin parent_instance;
  AppSession *session;
};

G_DEFINE_FINAL_TYPE (AppFlameView, app_flame_view, ADW_TYPE_BIN)

static void
set_session (GtkWidget *widget, AppSession *session)
{
  APP_FLAME_VIEW (widget)->session = session;
}

static void
app_flame_view_class_init (AppFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  app_view_class_install_session (widget_class, set_session);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/flame/app-flame-view.ui");
}

static void
app_flame_view_init (AppFlameView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
