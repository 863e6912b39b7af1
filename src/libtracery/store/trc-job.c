/* SPDX-License-Identifier: MIT */

#include "trc-job.h"

#define MAX_WORKERS 32

typedef struct
{
  TrcWorkFunc func;
  gpointer data;
  GCancellable *cancellable;
  gsize count;
  gsize next_index;  /* atomic */
  guint next_worker; /* atomic */
  GError *error;     /* atomic */
} Crew;

void
trc_job_begin_stage (TrcJob *job, double share, gsize units)
{
  job->stage_start += job->stage_width;
  job->stage_width = share * job->scope;
  job->stage_units = MAX (units, 1);
  job->done_units = 0;
}

gboolean
trc_job_advance (TrcJob *job, gsize units, GError **error)
{
  gsize done = __atomic_add_fetch (&job->done_units, units, __ATOMIC_RELAXED);
  double fraction = MIN (1.0, (double) done / (double) MAX (job->stage_units, 1));

  g_atomic_int_set (&job->millionths,
                    (int) (1e6 * (job->stage_start + fraction * job->stage_width)));
  return !g_cancellable_set_error_if_cancelled (job->cancellable, error);
}

double
trc_job_get_progress (TrcJob *job)
{
  return MIN (1.0, g_atomic_int_get (&job->millionths) / 1e6);
}

guint
trc_count_workers (void)
{
  static gsize count;

  /* Fixed at first use, because callers size arrays by it. */
  if (g_once_init_enter (&count))
    g_once_init_leave (&count, CLAMP (g_get_num_processors (), 1, MAX_WORKERS));
  return (guint) count;
}

static gpointer
work (gpointer data)
{
  Crew *crew = data;
  guint worker = __atomic_fetch_add (&crew->next_worker, 1, __ATOMIC_RELAXED);

  while (g_atomic_pointer_get (&crew->error) == NULL)
    {
      gsize index = __atomic_fetch_add (&crew->next_index, 1, __ATOMIC_RELAXED);
      GError *error = NULL;

      if (index >= crew->count)
        break;
      if (!g_cancellable_set_error_if_cancelled (crew->cancellable, &error) &&
          crew->func (index, worker, crew->data, &error))
        continue;
      if (!g_atomic_pointer_compare_and_exchange (&crew->error, NULL, error))
        g_error_free (error);
    }
  return NULL;
}

gboolean
trc_parallel (gsize count,
              TrcWorkFunc func,
              gpointer data,
              GCancellable *cancellable,
              GError **error)
{
  Crew crew = { .func = func, .data = data, .cancellable = cancellable, .count = count };
  GThread *threads[MAX_WORKERS] = { NULL };
  gsize n_workers = MIN (count, trc_count_workers ());

  /* The calling thread works too, so a thread that cannot start only costs time. */
  for (gsize i = 1; i < n_workers; i++)
    threads[i] = g_thread_try_new ("tracery-worker", work, &crew, NULL);
  work (&crew);
  for (gsize i = 1; i < n_workers; i++)
    g_clear_pointer (&threads[i], g_thread_join);

  if (crew.error == NULL)
    return TRUE;
  g_propagate_error (error, crew.error);
  return FALSE;
}
