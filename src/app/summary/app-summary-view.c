/* SPDX-License-Identifier: MIT */

#include "app-summary-view.h"

#include "app-view.h"

struct _AppSummaryView
{
  AdwBin parent_instance;
  AppSession *session;
};

G_DEFINE_FINAL_TYPE (AppSummaryView, app_summary_view, ADW_TYPE_BIN)

static void
set_session (GtkWidget *widget, AppSession *session)
{
  APP_SUMMARY_VIEW (widget)->session = session;
}

static void
app_summary_view_class_init (AppSummaryViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  app_view_class_install_session (widget_class, set_session);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/summary/app-summary-view.ui");
}

static void
app_summary_view_init (AppSummaryView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
