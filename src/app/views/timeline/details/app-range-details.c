/* SPDX-License-Identifier: MIT */

#include "app-range-details.h"

#include "app-histogram.h"
#include "core/app-job.h"
#include "core/app-text.h"
#include "core/app-view.h"
#include "widgets/app-table.h"

#include <glib/gi18n.h>

#define N_BINS 24

struct _AppRangeDetails
{
  AdwBin parent_instance;

  GtkStack *pages;
  GtkLabel *message;
  AppTable *table;
  GtkWidget *side;
  AppHistogram *histogram;
  GtkLabel *shortest;
  GtkLabel *longest;

  AppSession *session;
  TraceryFilter *highlight; /* of the selected row */
  AppJob totals_job;
  AppJob histogram_job;
  AppJob reveal_job;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (AppRangeDetails, app_range_details, ADW_TYPE_BIN)

static void
start (AppRangeDetails *self,
       AppJob *job,
       AppWorkFunc work,
       AppDoneFunc done,
       TraceryFilter *filter)
{
  app_job_start (job, self, work, done,
                 &(AppInput){ .document = app_session_get_document (self->session),
                              .analysis = app_session_get_analysis (self->session),
                              .filter = filter,
                              .event = app_session_get_event (self->session) });
}

static void
show_message (AppRangeDetails *self, const char *message)
{
  app_table_set_table (self->table, NULL);
  app_label_set_printable (self->message, message);
  gtk_stack_set_visible_child_name (self->pages, "message");
}

static void
set_edge (GtkLabel *label, GListModel *bins, guint i, const char *key)
{
  g_autoptr (TraceryRow) bin = g_list_model_get_item (bins, i);
  g_autofree char *text = tracery_row_format (bin, key);

  gtk_label_set_text (label, text);
}

/* Also finds, as `other`, the stack of the row's first event. */
static gpointer
compute_histogram (AppInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (TraceryEventSet) events = app_find_events (input, cancellable, error);
  g_autoptr (TraceryEvent) first =
      events != NULL ? g_list_model_get_item (G_LIST_MODEL (events), 0) : NULL;

  if (first == NULL)
    return NULL;
  input->other = tracery_event_get_stack (first, NULL);
  return tracery_event_set_compute_histogram (events, N_BINS, cancellable, error);
}

static void
on_histogram_computed (gpointer owner, gpointer bins, const AppInput *input, const GError *error)
{
  AppRangeDetails *self = owner;
  guint n_bins = bins != NULL ? g_list_model_get_n_items (bins) : 0;

  /* An event that was selected meanwhile keeps its own stack. */
  if (input->event == app_session_get_event (self->session))
    g_object_set (self->session, "stack", input->other, NULL);
  gtk_widget_set_visible (self->side, n_bins > 0);
  if (n_bins == 0)
    return;
  app_histogram_set_bins (self->histogram, bins);
  set_edge (self->shortest, bins, 0, "from_ps");
  set_edge (self->longest, bins, n_bins - 1, "to_ps");
}

static TraceryFilter *
dup_row_filter (AppRangeDetails *self, TraceryRow *row)
{
  TraceryFilter *filter = app_session_dup_filter (self->session);

  g_object_set (filter, "name", tracery_row_get_string (row, "name"), NULL);
  return filter;
}

static void
on_row_selected (AppRangeDetails *self, TraceryRow *row)
{
  g_autoptr (TraceryFilter) previous = g_steal_pointer (&self->highlight);

  app_job_cancel (&self->histogram_job);
  if (row != NULL)
    {
      self->highlight = dup_row_filter (self, row);
      start (self, &self->histogram_job, compute_histogram, on_histogram_computed, self->highlight);
    }
  else
    gtk_widget_set_visible (self->side, FALSE);

  /* What another view has highlighted since is not this table's to clear. */
  if (row != NULL || previous == app_session_get_highlight (self->session))
    g_object_set (self->session, "highlight", self->highlight, NULL);
}

static void
on_next_found (gpointer self, gpointer event, const AppInput *input, const GError *error)
{
  if (event != NULL)
    app_session_reveal_event (APP_RANGE_DETAILS (self)->session, tracery_event_get_id (event));
}

static void
on_row_activated (AppRangeDetails *self, TraceryRow *row)
{
  g_autoptr (TraceryFilter) filter = dup_row_filter (self, row);

  start (self, &self->reveal_job, app_find_first_event, on_next_found, filter);
}

static gpointer
compute_totals (AppInput *input, GCancellable *cancellable, GError **error)
{
  return input->analysis != NULL
             ? tracery_analysis_compute_totals (input->analysis, TRACERY_GROUPING_NAME,
                                                input->filter, cancellable, error)
             : tracery_document_compute_totals (input->document, TRACERY_GROUPING_NAME,
                                                input->filter, cancellable, error);
}

static void
on_totals_computed (gpointer owner, gpointer totals, const AppInput *input, const GError *error)
{
  AppRangeDetails *self = owner;

  if (totals == NULL || g_list_model_get_n_items (totals) == 0)
    {
      show_message (self, error != NULL ? error->message : _ ("No events lie in the selection"));
      return;
    }
  app_table_set_table (self->table, totals);
  gtk_stack_set_visible_child_name (self->pages, "totals");
}

static void
follow_selection (AppRangeDetails *self)
{
  TraceryFilter *selection = app_session_get_selection (self->session);

  app_job_cancel (&self->totals_job);
  app_job_cancel (&self->reveal_job);
  on_row_selected (self, NULL);
  show_message (self, _ ("Adding up…"));
  self->is_stale = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (selection != NULL && !self->is_stale)
    start (self, &self->totals_job, compute_totals, on_totals_computed, selection);
}

static void
on_map (AppRangeDetails *self)
{
  if (self->is_stale)
    follow_selection (self);
}

static void
set_session (GtkWidget *widget, AppSession *session)
{
  APP_RANGE_DETAILS (widget)->session = session;
  app_view_watch (widget, session, "selection", G_CALLBACK (follow_selection));
}

static void
app_range_details_dispose (GObject *object)
{
  AppRangeDetails *self = APP_RANGE_DETAILS (object);

  app_job_cancel (&self->totals_job);
  app_job_cancel (&self->histogram_job);
  app_job_cancel (&self->reveal_job);
  g_clear_object (&self->highlight);

  G_OBJECT_CLASS (app_range_details_parent_class)->dispose (object);
}

static void
app_range_details_class_init (AppRangeDetailsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = app_range_details_dispose;
  app_view_class_install_session (widget_class, set_session);
  g_type_ensure (APP_TYPE_HISTOGRAM);
  g_type_ensure (APP_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH
                                               "/views/timeline/details/app-range-details.ui");
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, pages);
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, message);
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, table);
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, side);
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, histogram);
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, shortest);
  gtk_widget_class_bind_template_child (widget_class, AppRangeDetails, longest);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
app_range_details_init (AppRangeDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "map", G_CALLBACK (on_map), NULL);
}

void
app_range_details_export (AppRangeDetails *self)
{
  app_table_export (self->table);
}
