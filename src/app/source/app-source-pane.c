/* SPDX-License-Identifier: MIT */

#include "app-source-pane.h"

#include "app-view.h"

struct _AppSourcePane
{
  AdwBin parent_instance;
  AppSession *session;
};

G_DEFINE_FINAL_TYPE (AppSourcePane, app_source_pane, ADW_TYPE_BIN)

static void
set_session (GtkWidget *widget, AppSession *session)
{
  APP_SOURCE_PANE (widget)->session = session;
}

static void
app_source_pane_class_init (AppSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  app_view_class_install_session (widget_class, set_session);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/source/app-source-pane.ui");
}

static void
app_source_pane_init (AppSourcePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
