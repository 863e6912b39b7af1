/* SPDX-License-Identifier: MIT */

#include "app-dialogs.h"

#include "core/app-compat.h"
#include "widgets/app-dialog-list.h"

#include <base/trc-escape.h>
#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 40

typedef struct
{
  AppSession *session; /* the owner's */
  gboolean with_hosts;
  guint median, slowest;
} Listing;

static GtkStringList *
list_names (GListModel *steps, gboolean with_hosts)
{
  GtkStringList *names = gtk_string_list_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (steps); i++)
    {
      g_autoptr (TraceryRow) step = g_list_model_get_item (steps, i);
      g_autofree char *duration = tracery_row_format (step, "duration_ps");
      g_autoptr (GVariant) number = tracery_row_dup_value (step, "number");
      GString *name = g_string_new (NULL);

      trc_append_printable (name, tracery_row_get_string (step, "name"), MAX_NAME_LENGTH);
      if (number != NULL)
        g_string_append_printf (name, " %" G_GINT64_FORMAT,
                                tracery_row_get_integer (step, "number"));
      if (with_hosts)
        {
          g_string_append (name, " · ");
          trc_append_printable (name, tracery_row_get_string (step, "host"), MAX_NAME_LENGTH);
        }
      g_string_append_printf (name, " · %s", duration);
      gtk_string_list_take (names, g_string_free (name, FALSE));
    }
  return names;
}

/* The longest outlier or, without one, the longest whole step. */
static guint
find_slowest (GListModel *steps)
{
  gboolean has_outlier = FALSE;
  gint64 longest_ps = -1;
  guint slowest = 0;

  for (guint i = 0; i < g_list_model_get_n_items (steps); i++)
    {
      g_autoptr (TraceryRow) step = g_list_model_get_item (steps, i);
      gint64 duration_ps = tracery_row_get_integer (step, "duration_ps");
      gboolean is_outlier = tracery_row_get_boolean (step, "outlier");

      if (tracery_row_get_boolean (step, "partial") || (has_outlier && !is_outlier))
        continue;
      if (duration_ps <= longest_ps && is_outlier == has_outlier)
        continue;

      has_outlier = is_outlier;
      longest_ps = duration_ps;
      slowest = i;
    }
  return slowest;
}

static gboolean
have_same (TraceryRow *first, TraceryRow *second, const char *key)
{
  return g_strcmp0 (tracery_row_get_string (first, key), tracery_row_get_string (second, key)) == 0;
}

/* Another step that takes the median of a step's name and host; failing that, a neighbour. */
static guint
find_median (GListModel *steps, guint position)
{
  g_autoptr (TraceryRow) slow = g_list_model_get_item (steps, position);

  for (guint i = 0; i < g_list_model_get_n_items (steps); i++)
    {
      g_autoptr (TraceryRow) step = g_list_model_get_item (steps, i);

      if (i == position || !have_same (step, slow, "name") || !have_same (step, slow, "host"))
        continue;
      if (tracery_row_get_integer (step, "duration_ps") ==
          tracery_row_get_integer (slow, "median_ps"))
        return i;
    }
  return position > 0 ? position - 1 : 1;
}

static TraceryFilter *
dup_step_filter (GObject *dialog, const char *side)
{
  g_autoptr (TraceryRow) step =
      g_list_model_get_item (g_object_get_data (dialog, "steps"),
                             adw_combo_row_get_selected (g_object_get_data (dialog, side)));
  gint64 start_ps = tracery_row_get_integer (step, "start_ps");

  return g_object_new (TRACERY_TYPE_FILTER, "start", start_ps, "end",
                       start_ps + tracery_row_get_integer (step, "duration_ps"), NULL);
}

static void
on_accepted (GObject *dialog, const char *response, AppSession *session)
{
  g_autoptr (TraceryFilter) before = dup_step_filter (dialog, "before");
  g_autoptr (TraceryFilter) after = dup_step_filter (dialog, "after");

  g_object_set (session, "compared-document", app_session_get_document (session), "before-filter",
                before, "after-filter", after, NULL);
}

static GtkWidget *
add_side (GtkListBox *list, const char *title, GtkStringList *names, guint selected)
{
  GtkWidget *row =
      g_object_new (ADW_TYPE_COMBO_ROW, "title", title, "model", names, "selected", selected, NULL);

  gtk_list_box_append (list, row);
  return row;
}

/* Leaves the names in `other`. */
static gpointer
list_steps (AppInput *input, GCancellable *cancellable, GError **error)
{
  TraceryTable *steps = tracery_analysis_list_steps (input->analysis, cancellable, error);
  guint n_steps = steps != NULL ? g_list_model_get_n_items (G_LIST_MODEL (steps)) : 0;
  Listing *listing = input->data;

  if (n_steps >= 2)
    {
      input->other = list_names (G_LIST_MODEL (steps), listing->with_hosts);
      listing->slowest = find_slowest (G_LIST_MODEL (steps));
      listing->median = find_median (G_LIST_MODEL (steps), listing->slowest);
    }
  return steps;
}

static void
on_steps_listed (gpointer owner, gpointer steps, const AppInput *input, const GError *error)
{
  const Listing *listing = input->data;
  GtkWidget *child, *before, *after;
  GtkListBox *list;
  GObject *dialog;

  if (steps == NULL)
    {
      app_session_show_toast (listing->session, error->message);
      return;
    }
  if (input->other == NULL)
    {
      app_show_alert (
          owner, _ ("No Steps to Compare"),
          _ ("The capture has fewer than two steps. Choose “Use as Step Marker” in an event’s context menu, or select a range in the timeline and use it as the baseline."),
          NULL, NULL, NULL);
      return;
    }

  child = app_dialog_list_new (&list);
  before = add_side (list, _ ("Before"), input->other, listing->median);
  after = add_side (list, _ ("After"), input->other, listing->slowest);
  dialog = G_OBJECT (app_show_alert (owner, _ ("Compare Steps"),
                                     _ ("The median step and the slowest are chosen at first."),
                                     child, _ ("C_ompare"), NULL));
  g_object_set_data_full (dialog, "steps", g_object_ref (steps), g_object_unref);
  g_object_set_data (dialog, "before", before);
  g_object_set_data (dialog, "after", after);
  g_signal_connect_object (dialog, "response::accept", G_CALLBACK (on_accepted), listing->session,
                           0);
}

void
app_choose_steps (GtkWidget *owner, AppSession *session, AppJob *job)
{
  g_autoptr (GPtrArray) hosts = app_session_list_hosts (session);
  Listing listing = { .session = session, .with_hosts = hosts->len > 1 };

  app_job_start (job, owner, list_steps, on_steps_listed,
                 &(AppInput){ .analysis = app_session_get_analysis (session),
                              .data = g_memdup2 (&listing, sizeof listing),
                              .data_free = g_free });
}
