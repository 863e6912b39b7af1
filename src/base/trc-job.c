/* SPDX-License-Identifier: MIT */

#include "trc-job.h"

#define MAX_WORKERS 32
#define PARTS_PER_WORKER 4
#define MIN_PART_SIZE 65536

typedef struct
{
  TrcWorkFunc func;
  gpointer data;
  GCancellable *cancellable;
  gsize count;
  gsize next_index;  /* atomic */
  guint next_worker; /* atomic */
  GError *error;     /* atomic */
  GThread *helpers[MAX_WORKERS];
  guint n_helpers;
} Crew;

/* How many threads are at work, in all crews, and whether this is one of them. */
static guint n_busy;
static _Thread_local gboolean is_busy;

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

TrcParts
trc_parts_make (gsize count)
{
  return (TrcParts){ count,
                     CLAMP (count / MIN_PART_SIZE, 1, PARTS_PER_WORKER * trc_count_workers ()) };
}

static void
set_busy (gboolean busy)
{
  __atomic_add_fetch (&n_busy, busy - is_busy, __ATOMIC_RELAXED);
  is_busy = busy;
}

/* Gives FALSE when there is nothing left to do. */
static gboolean
work_once (Crew *crew, guint worker)
{
  gsize index = __atomic_fetch_add (&crew->next_index, 1, __ATOMIC_RELAXED);
  GError *error = NULL;

  if (index >= crew->count || g_atomic_pointer_get (&crew->error) != NULL)
    return FALSE;
  if (!g_cancellable_set_error_if_cancelled (crew->cancellable, &error) &&
      crew->func (index, worker, crew->data, &error))
    return TRUE;
  if (!g_atomic_pointer_compare_and_exchange (&crew->error, NULL, error))
    g_error_free (error);
  return FALSE;
}

static gpointer
help (gpointer data)
{
  Crew *crew = data;
  guint worker = __atomic_add_fetch (&crew->next_worker, 1, __ATOMIC_RELAXED);

  /* recruit() has counted this thread. */
  is_busy = TRUE;
  while (work_once (crew, worker))
    {
    }
  set_busy (FALSE);
  return NULL;
}

/* The calling thread works too, so a helper that cannot start only costs time. */
static void
recruit (Crew *crew)
{
  while (crew->n_helpers + 1 < trc_count_workers () &&
         __atomic_load_n (&crew->next_index, __ATOMIC_RELAXED) + crew->n_helpers + 1 <
             crew->count &&
         __atomic_load_n (&n_busy, __ATOMIC_RELAXED) < trc_count_workers ())
    {
      __atomic_add_fetch (&n_busy, 1, __ATOMIC_RELAXED);
      crew->helpers[crew->n_helpers] = g_thread_try_new ("tracery-worker", help, crew, NULL);
      if (crew->helpers[crew->n_helpers++] == NULL)
        __atomic_sub_fetch (&n_busy, 1, __ATOMIC_RELAXED);
    }
}

gboolean
trc_parallel (gsize count,
              TrcWorkFunc func,
              gpointer data,
              GCancellable *cancellable,
              GError **error)
{
  Crew crew = { .func = func, .data = data, .cancellable = cancellable, .count = count };
  gboolean was_busy = is_busy;

  set_busy (TRUE);
  do
    recruit (&crew);
  while (work_once (&crew, 0));

  /* While this thread waits, its core is free for the helpers' own crews. */
  set_busy (FALSE);
  for (guint i = 0; i < crew.n_helpers; i++)
    g_clear_pointer (&crew.helpers[i], g_thread_join);
  set_busy (was_busy);

  if (crew.error == NULL)
    return TRUE;
  g_propagate_error (error, crew.error);
  return FALSE;
}
