/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-summary.h"

#include <adwaita.h>

/* Fills a list with a row for each question that people open a capture with. A row leads to its
 * evidence. */
void app_findings_fill (GtkListBox *list, AppSummary *summary, AppSession *session);

/* Fills a list with what the files say about where and when they were recorded. */
void app_findings_fill_capture (GtkListBox *list, TraceryDocument *document);
