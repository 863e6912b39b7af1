/* SPDX-License-Identifier: MIT */

#include "app-compare-view.h"

#include "app-view.h"

struct _AppCompareView
{
  AdwBin parent_instance;
  AppSession *session;
};

G_DEFINE_FINAL_TYPE (AppCompareView, app_compare_view, ADW_TYPE_BIN)

static void
set_session (GtkWidget *widget, AppSession *session)
{
  APP_COMPARE_VIEW (widget)->session = session;
}

static void
app_compare_view_class_init (AppCompareViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  app_view_class_install_session (widget_class, set_session);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/compare/app-compare-view.ui");
}

static void
app_compare_view_init (AppCompareView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
