/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-job.h"
#include "app-session.h"

#include <adwaita.h>

/* The window's small dialogs. */

/* A scrolling list for a dialog, and an AdwActionRow of plain text for it. */
GtkWidget *app_dialog_list_new (GtkListBox **list);
GtkWidget *app_dialog_list_add (GtkListBox *list, const char *title, const char *subtitle);

typedef void (*AppRunChosenFunc) (GtkWidget *owner, TraceryRun *run);

/* Gives the dialog, for app_close_alert(). */
GtkWidget *app_choose_run (GtkWidget *owner, GListModel *runs, AppRunChosenFunc chosen);
/* Lists the steps in `job`, and then asks which two to compare. */
void app_choose_steps (GtkWidget *owner, AppSession *session, AppJob *job);

void app_show_diagnostics (GtkWidget *owner, TraceryDocument *document);
void app_show_all_shortcuts (GtkWidget *owner);
