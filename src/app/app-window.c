/* SPDX-License-Identifier: MIT */

#include "app-window.h"

#include "app-compat.h"
#include "app-job.h"
#include "compare/app-compare-view.h"
#include "flame/app-flame-view.h"
#include "source/app-preferences-page.h"
#include "source/app-source-pane.h"
#include "summary/app-summary-view.h"

struct _AppWindow
{
  AdwApplicationWindow parent_instance;
  AppSession *session;
  AdwToastOverlay *toasts;
  AdwViewStack *views;
  AppJob job;
};

G_DEFINE_FINAL_TYPE (AppWindow, app_window, ADW_TYPE_APPLICATION_WINDOW)

static gpointer
load (AppInput *input, GCancellable *cancellable, GError **error)
{
  return tracery_loader_load (input->object, cancellable, error);
}

static void
on_loaded (gpointer owner, gpointer document, const AppInput *input, const GError *error)
{
  if (error != NULL)
    app_show_alert (owner, "", error->message, NULL, NULL, NULL);
  else
    g_object_set (APP_WINDOW (owner)->session, "document", document, NULL);
}

static void
show_view (GtkWidget *widget, const char *action, GVariant *name)
{
  adw_view_stack_set_visible_child_name (APP_WINDOW (widget)->views,
                                         g_variant_get_string (name, NULL));
}

static void
show_preferences (GtkWidget *widget, const char *action, GVariant *name)
{
  app_show_preferences (widget, g_object_new (APP_TYPE_PREFERENCES_PAGE, NULL));
}

static void
app_window_dispose (GObject *object)
{
  AppWindow *self = APP_WINDOW (object);

  app_job_cancel (&self->job);

  G_OBJECT_CLASS (app_window_parent_class)->dispose (object);
}

static void
app_window_class_init (AppWindowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = app_window_dispose;
  g_type_ensure (APP_TYPE_SESSION);
  g_type_ensure (APP_TYPE_COMPARE_VIEW);
  g_type_ensure (APP_TYPE_FLAME_VIEW);
  g_type_ensure (APP_TYPE_SOURCE_PANE);
  g_type_ensure (APP_TYPE_SUMMARY_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/app-window.ui");
  gtk_widget_class_bind_template_child (widget_class, AppWindow, session);
  gtk_widget_class_bind_template_child (widget_class, AppWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, AppWindow, views);
  gtk_widget_class_install_action (widget_class, "win.view", "s", show_view);
  gtk_widget_class_install_action (widget_class, "win.preferences", NULL, show_preferences);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_comma, GDK_CONTROL_MASK,
                                       "win.preferences", NULL);
}

static void
app_window_init (AppWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AppWindow *
app_window_new (GtkApplication *application)
{
  return g_object_new (APP_TYPE_WINDOW, "application", application, NULL);
}

AppSession *
app_window_get_session (AppWindow *self)
{
  return self->session;
}

void
app_window_add_toast (AppWindow *self, AdwToast *toast)
{
  adw_toast_overlay_add_toast (self->toasts, toast);
}

void
app_window_open (AppWindow *self, GFile **files, guint n_files)
{
  g_autoptr (TraceryLoader) loader = tracery_loader_new ();

  for (guint i = 0; i < n_files; i++)
    tracery_loader_add_file (loader, files[i]);
  app_job_start (&self->job, self, load, on_loaded, &(AppInput){ .object = loader });
}
