/* SPDX-License-Identifier: MIT */

#pragma once

#include "core/app-session.h"

/* The answers that the Summary view shows, worked out together in the background. */
#define APP_TYPE_SUMMARY (app_summary_get_type ())
G_DECLARE_FINAL_TYPE (AppSummary, app_summary, APP, SUMMARY, GObject)

/* The steps of all hosts that came at one place in their order, as the slowest of them. */
typedef struct
{
  guint position; /* in the table of steps */
  gint64 number;
  gint64 duration_ps;
  gboolean is_outlier;
} AppStepBar;

struct _AppSummary
{
  GObject parent_instance;
  TraceryTable *steps;
  TraceryTable *splits;
  TraceryTable *devices;
  TraceryTable *gaps;
  TraceryTable *compilations;
  TraceryTable *counters;
  /* What takes a pass over all steps. */
  GArray *bars;
  gint64 median_ps;
  gint64 longest_ps;
  guint slowest_bar;              /* of the outliers; G_MAXUINT without one */
  TraceryRow *most_communication; /* of the splits; NULL without any */
  TraceryRow *most_transfers;
};

AppSummary *app_summary_new (TraceryAnalysis *analysis, GCancellable *cancellable, GError **error);

/* Brings up the place in the timeline that a row of any of the tables is about. */
void app_summary_reveal (AppSession *session, TraceryRow *row);

/* NULL unless some value is above 0. */
TraceryRow *app_dup_largest_row (TraceryTable *table, const char *key);

/* The first row in which a boolean is true, or NULL. */
TraceryRow *app_dup_flagged_row (TraceryTable *table, const char *key);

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

/* The position of the slowest outlier in the table of steps; G_MAXUINT without one. */
static inline guint
app_summary_get_slowest_step (AppSummary *self)
{
  return self->slowest_bar < self->bars->len
             ? g_array_index (self->bars, AppStepBar, self->slowest_bar).position
             : G_MAXUINT;
}
