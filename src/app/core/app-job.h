/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

/* What a job works on; fill in what it needs. The job keeps its own references
 * and its own copy of the text, and takes over `data`. */
typedef struct
{
  TraceryDocument *document;
  TraceryAnalysis *analysis;
  TraceryFilter *filter;
  TraceryEvent *event;
  gpointer object;        /* any GObject that may be used and freed in another thread */
  gpointer other;         /* likewise */
  gpointer widget_object; /* one that must be freed in the main thread */
  const char *text;
  gint64 number;
  double real;
  gpointer data;
  GDestroyNotify data_free;
} AppInput;

/* Runs in another thread. Gives a GObject or NULL; other results go into `input`. */
typedef gpointer (*AppWorkFunc) (AppInput *input, GCancellable *cancellable, GError **error);

/* Runs in the main thread, unless the job was cancelled or replaced. Borrows its arguments. */
typedef void (*AppDoneFunc) (gpointer owner,
                             gpointer result,
                             const AppInput *input,
                             const GError *error);

/* One slow question at a time, of which only the latest is answered. Embed it,
 * zeroed, in its owner, and cancel it when the owner is disposed. */
typedef struct
{
  GCancellable *cancellable;
} AppJob;

void app_job_start (AppJob *job,
                    gpointer owner,
                    AppWorkFunc work,
                    AppDoneFunc done,
                    const AppInput *input);
void app_job_cancel (AppJob *job);

static inline gboolean
app_job_is_running (const AppJob *job)
{
  return job->cancellable != NULL;
}

/* The events of the input's filter, derived ones too if it has an analysis. It is an AppWorkFunc.
 */
gpointer app_find_events (AppInput *input, GCancellable *cancellable, GError **error);

/* The earliest of those, or NULL. */
gpointer app_find_first_event (AppInput *input, GCancellable *cancellable, GError **error);

AppInput *app_input_copy (const AppInput *input);
void app_input_free (AppInput *input);

/* Drops a reference, which may be NULL, in another thread: freeing gigabytes takes a while. */
void app_release (gpointer object);

/* Whether any job, cancelled or not, or any release has yet to end. */
gboolean app_jobs_pending (void);
