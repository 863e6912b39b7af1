/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-session.h"

/* The answers that the Summary view shows, worked out together in the background. */
#define APP_TYPE_SUMMARY (app_summary_get_type ())
G_DECLARE_FINAL_TYPE (AppSummary, app_summary, APP, SUMMARY, GObject)

struct _AppSummary
{
  GObject parent_instance;
  TraceryTable *steps;
  TraceryTable *splits;
  TraceryTable *devices;
  TraceryTable *gaps;
  TraceryTable *compilations;
  TraceryTable *counters;
  guint slowest_step; /* the position of the slowest outlier; G_MAXUINT without one */
  guint n_outliers;
};

AppSummary *app_summary_new (TraceryAnalysis *analysis, GCancellable *cancellable, GError **error);

/* Brings up the place in the timeline that a row of any of the tables is about. */
void app_summary_reveal (AppSession *session, TraceryRow *row);

static inline guint
app_count_rows (TraceryTable *table)
{
  return table != NULL ? g_list_model_get_n_items (G_LIST_MODEL (table)) : 0;
}

static inline TraceryRow *
app_dup_row (TraceryTable *table, guint position)
{
  return g_list_model_get_item (G_LIST_MODEL (table), position);
}
