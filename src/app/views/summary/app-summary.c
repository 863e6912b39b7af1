/* SPDX-License-Identifier: MIT */

#include "app-summary.h"

G_DEFINE_FINAL_TYPE (AppSummary, app_summary, G_TYPE_OBJECT)

static void
app_summary_finalize (GObject *object)
{
  AppSummary *self = APP_SUMMARY (object);

  g_clear_object (&self->steps);
  g_clear_object (&self->splits);
  g_clear_object (&self->devices);
  g_clear_object (&self->gaps);
  g_clear_object (&self->compilations);
  g_clear_object (&self->counters);
  g_clear_object (&self->most_communication);
  g_clear_object (&self->most_transfers);
  g_array_unref (self->bars);

  G_OBJECT_CLASS (app_summary_parent_class)->finalize (object);
}

static void
app_summary_class_init (AppSummaryClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = app_summary_finalize;
}

static void
app_summary_init (AppSummary *self)
{
  self->bars = g_array_new (FALSE, FALSE, sizeof (AppStepBar));
  self->slowest_bar = G_MAXUINT;
}

TraceryRow *
app_dup_largest_row (TraceryTable *table, const char *key)
{
  TraceryRow *largest = NULL;

  for (guint i = 0; i < app_count_rows (table); i++)
    {
      g_autoptr (TraceryRow) row = app_dup_row (table, i);

      if (tracery_row_get_integer (row, key) >
          (largest != NULL ? tracery_row_get_integer (largest, key) : 0))
        g_set_object (&largest, row);
    }
  return largest;
}

TraceryRow *
app_dup_flagged_row (TraceryTable *table, const char *key)
{
  for (guint i = 0; i < app_count_rows (table); i++)
    {
      g_autoptr (TraceryRow) row = app_dup_row (table, i);

      if (tracery_row_get_boolean (row, key))
        return g_steal_pointer (&row);
    }
  return NULL;
}

static void
make_bars (AppSummary *self)
{
  const char *host = NULL;
  gint64 slowest_ps = 0;

  for (guint i = 0, index = 0; i < app_count_rows (self->steps); i++, index++)
    {
      g_autoptr (TraceryRow) row = app_dup_row (self->steps, i);
      AppStepBar bar = { i, tracery_row_get_integer (row, "number"),
                         tracery_row_get_integer (row, "duration_ps"),
                         tracery_row_get_boolean (row, "outlier") };

      if (g_strcmp0 (host, tracery_row_get_string (row, "host")) != 0)
        index = 0;
      host = tracery_row_get_string (row, "host");
      if (index == self->bars->len)
        g_array_append_val (self->bars, bar);
      else if (bar.duration_ps > g_array_index (self->bars, AppStepBar, index).duration_ps)
        g_array_index (self->bars, AppStepBar, index) = bar;

      self->median_ps = MAX (self->median_ps, tracery_row_get_integer (row, "median_ps"));
      self->longest_ps = MAX (self->longest_ps, bar.duration_ps);
    }

  for (guint i = 0; i < self->bars->len; i++)
    {
      const AppStepBar *bar = &g_array_index (self->bars, AppStepBar, i);

      if (bar->is_outlier && bar->duration_ps > slowest_ps)
        {
          slowest_ps = bar->duration_ps;
          self->slowest_bar = i;
        }
    }
}

AppSummary *
app_summary_new (TraceryAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  g_autoptr (AppSummary) self = g_object_new (APP_TYPE_SUMMARY, NULL);

  if ((self->steps = tracery_analysis_list_steps (analysis, cancellable, error)) == NULL ||
      (self->splits = tracery_analysis_list_splits (analysis, cancellable, error)) == NULL ||
      (self->devices = tracery_analysis_list_devices (analysis, cancellable, error)) == NULL ||
      (self->gaps = tracery_analysis_list_gaps (analysis, cancellable, error)) == NULL ||
      (self->compilations = tracery_analysis_list_compilations (analysis, cancellable, error)) ==
          NULL ||
      (self->counters = tracery_analysis_list_counters (analysis, cancellable, error)) == NULL)
    return NULL;

  make_bars (self);
  self->most_transfers = app_dup_largest_row (self->splits, "transfer_ps");
  if ((self->most_communication = app_dup_largest_row (self->splits, "communication_ps")) == NULL)
    self->most_communication = app_dup_largest_row (self->splits, "hidden_communication_ps");
  return g_steal_pointer (&self);
}

/* A row with a span shows that, with its event selected if it has one. A peak is an instant, and
 * gets some time around it. */
void
app_summary_reveal (AppSession *session, TraceryRow *row)
{
  TraceryDocument *document = app_session_get_document (session);
  g_autoptr (GVariant) id = tracery_row_dup_value (row, "event_id");
  g_autoptr (GVariant) peak = tracery_row_dup_value (row, "peak_ps");
  gint64 margin_ps =
      (tracery_document_get_end (document) - tracery_document_get_start (document)) / 100;
  gint64 start_ps = tracery_row_get_integer (row, "start_ps");

  if (id != NULL)
    app_session_reveal_event (session, (guint64) g_variant_get_int64 (id));
  if (peak != NULL)
    app_session_reveal_range (session, g_variant_get_int64 (peak) - margin_ps,
                              g_variant_get_int64 (peak) + margin_ps);
  else
    app_session_reveal_range (session, start_ps,
                              start_ps + tracery_row_get_integer (row, "duration_ps"));
}
