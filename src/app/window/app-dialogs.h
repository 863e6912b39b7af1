/* SPDX-License-Identifier: MIT */

#pragma once

#include "core/app-job.h"
#include "core/app-session.h"

#include <adwaita.h>

/* The window's small dialogs. */

typedef void (*AppRunChosenFunc) (GtkWidget *owner, TraceryRun *run);

/* Gives the dialog, for app_close_alert(). */
GtkWidget *app_choose_run (GtkWidget *owner, GListModel *runs, AppRunChosenFunc chosen);
/* Lists the steps in `job`, and then asks which two to compare. */
void app_choose_steps (GtkWidget *owner, AppSession *session, AppJob *job);

void app_show_diagnostics (GtkWidget *owner, TraceryDocument *document);
void app_show_all_shortcuts (GtkWidget *owner);
