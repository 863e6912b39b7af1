/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-memory.h"

/* Cancellation and progress of one piece of background work. The work is a
 * series of stages, each worth a share of the current scope. */
typedef struct
{
  GCancellable *cancellable;
  double scope; /* the part of the whole that shares refer to */
  double stage_start;
  double stage_width;
  gsize stage_units;
  gsize done_units; /* atomic */
  int millionths;   /* atomic */
} TrcJob;

#define TRC_JOB_INIT(cancellable_)                                                                 \
  {                                                                                                \
    .cancellable = (cancellable_), .scope = 1                                                      \
  }

void trc_job_begin_stage (TrcJob *job, double share, gsize units);
gboolean trc_job_advance (TrcJob *job, gsize units, GError **error);
double trc_job_get_progress (TrcJob *job);

/* For tight loops: looks at the cancellable once in 65,536 rounds. */
static inline gboolean
trc_keep_going (GCancellable *cancellable, gsize round, GError **error)
{
  return G_LIKELY ((round & 0xffff) != 0) ||
         !g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* `worker` is below trc_count_workers(), and no two calls share one at a time. */
typedef gboolean (*TrcWorkFunc) (gsize index, guint worker, gpointer data, GError **error);

guint trc_count_workers (void);

/* Work on `count` items, cut into a few even parts for each core. */
typedef struct
{
  gsize count;
  gsize n_parts;
} TrcParts;

TrcParts trc_parts_make (gsize count);

/* Part `part` ends where the next one starts. */
static inline gsize
trc_parts_start (TrcParts parts, gsize part)
{
  return parts.count * part / parts.n_parts;
}

/* Calls `func` for each index, on all cores that other such calls leave idle, so
 * `func` may split its own work again. The first error ends the work. */
gboolean trc_parallel (gsize count,
                       TrcWorkFunc func,
                       gpointer data,
                       GCancellable *cancellable,
                       GError **error);
