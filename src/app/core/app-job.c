/* SPDX-License-Identifier: MIT */

#include "app-job.h"

typedef struct
{
  AppJob *job; /* gone once the task is cancelled */
  gpointer owner;
  AppWorkFunc work;
  AppDoneFunc done;
  AppInput *input;
  gpointer result;
  GError *error;
} Run;

static guint n_pending;

static void
hold (gpointer object)
{
  if (object != NULL)
    g_object_ref (object);
}

AppInput *
app_input_copy (const AppInput *input)
{
  AppInput *copy = g_memdup2 (input, sizeof *input);

  hold (copy->document);
  hold (copy->analysis);
  hold (copy->filter);
  hold (copy->event);
  hold (copy->object);
  hold (copy->other);
  hold (copy->widget_object);
  copy->text = g_strdup (copy->text);
  return copy;
}

/* An abandoned job may be the last to hold a closed document, through any of its objects. */
void
app_input_free (AppInput *input)
{
  app_release (input->document);
  app_release (input->analysis);
  app_release (input->event);
  app_release (input->object);
  app_release (input->other);
  g_clear_object (&input->filter);
  g_clear_object (&input->widget_object);
  g_free ((char *) input->text);
  if (input->data_free != NULL && input->data != NULL)
    input->data_free (input->data);
  g_free (input);
}

static void
release_in_thread (GTask *task, gpointer source, gpointer object, GCancellable *cancellable)
{
  g_object_unref (object);
  g_task_return_boolean (task, TRUE);
}

static void
on_released (GObject *source, GAsyncResult *result, gpointer data)
{
  n_pending--;
}

static gboolean
start_release (gpointer object)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_released, NULL);

  g_task_set_task_data (task, object, NULL);
  g_task_run_in_thread (task, release_in_thread);
  return G_SOURCE_REMOVE;
}

/* Waits until the main loop is idle, so that the views have let go first. */
void
app_release (gpointer object)
{
  if (object == NULL)
    return;
  n_pending++;
  g_idle_add_full (G_PRIORITY_LOW, start_release, object, NULL);
}

static void
work_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;

  if (!g_cancellable_is_cancelled (cancellable))
    run->result = run->work (run->input, cancellable, &run->error);
  g_task_return_boolean (task, TRUE);
}

static void
on_worked (GObject *source, GAsyncResult *result, gpointer data)
{
  Run *run = data;

  if (!g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    {
      g_clear_object (&run->job->cancellable);
      run->done (run->owner, run->result, run->input, run->error);
      g_clear_object (&run->result);
    }

  app_release (run->result);
  app_input_free (run->input);
  g_clear_error (&run->error);
  g_free (run);
  n_pending--;
}

void
app_job_start (AppJob *job,
               gpointer owner,
               AppWorkFunc work,
               AppDoneFunc done,
               const AppInput *input)
{
  g_autoptr (GTask) task = NULL;
  Run *run = g_new (Run, 1);

  *run = (Run){ job, owner, work, done, app_input_copy (input) };
  app_job_cancel (job);
  job->cancellable = g_cancellable_new ();
  n_pending++;
  task = g_task_new (NULL, job->cancellable, on_worked, run);
  g_task_set_task_data (task, run, NULL);
  g_task_run_in_thread (task, work_in_thread);
}

void
app_job_cancel (AppJob *job)
{
  g_cancellable_cancel (job->cancellable);
  g_clear_object (&job->cancellable);
}

gboolean
app_jobs_pending (void)
{
  return n_pending > 0;
}

gpointer
app_find_first_event (AppInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (TraceryEventSet) events = app_find_events (input, cancellable, error);

  return events != NULL ? tracery_event_set_find_adjacent (events, NULL, G_MININT64, TRUE) : NULL;
}

gpointer
app_find_events (AppInput *input, GCancellable *cancellable, GError **error)
{
  return input->analysis != NULL
             ? tracery_analysis_find_events (input->analysis, input->filter, cancellable, error)
             : tracery_document_find_events (input->document, input->filter, cancellable, error);
}
