/* SPDX-License-Identifier: MIT */

#include "app-application.h"

#include "app-window.h"

#include <gtksourceview/gtksource.h>

struct _AppApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (AppApplication, app_application, ADW_TYPE_APPLICATION)

static void
app_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  AppWindow *window = app_window_new (GTK_APPLICATION (application));

  gtk_window_present (GTK_WINDOW (window));
  if (n_files > 0)
    app_window_open (window, files, (guint) n_files);
}

static void
app_application_activate (GApplication *application)
{
  app_application_open (application, NULL, 0, "");
}

static void
app_application_startup (GApplication *application)
{
  G_APPLICATION_CLASS (app_application_parent_class)->startup (application);
  gtk_source_init ();
}

static void
app_application_class_init (AppApplicationClass *klass)
{

  G_APPLICATION_CLASS (klass)->startup = app_application_startup;
  G_APPLICATION_CLASS (klass)->activate = app_application_activate;
  G_APPLICATION_CLASS (klass)->open = app_application_open;
}

static void
app_application_init (AppApplication *self)
{
}

AppApplication *
app_application_new (void)
{
  return g_object_new (APP_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}
