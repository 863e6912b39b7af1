/* SPDX-License-Identifier: MIT */

/* Chooses where a host's steps come from. */

#include "trc-steps-private.h"

#include <glib/gi18n-lib.h>

const char *
trc_step_get_origin_name (const TrcStep *step)
{
  static const char *const names[] = {
    [TRC_STEPS_ANNOTATED] = N_ ("annotated"), [TRC_STEPS_STORED] = N_ ("stored"),
    [TRC_STEPS_CALLS] = N_ ("calls"),         [TRC_STEPS_INFERRED] = N_ ("inferred"),
    [TRC_STEPS_NAMED] = N_ ("named"),
  };

  return names[step->origin];
}

TrcStep
trc_step_for_event (TrcEventRef event, TrcStepOrigin origin)
{
  return (TrcStep){
    .host = event.track->device->host,
    .name =
        trc_kind_get_stem (trc_event_kind (event.track, event.index), event.track->device->host),
    .start_ps = trc_event_start (event.track, event.index),
    .end_ps = trc_event_end (event.track, event.index),
    .event = trc_event_id (event),
    .track = event.track->number,
    .origin = origin,
  };
}

static int
compare_steps (const void *a, const void *b)
{
  const TrcStep *first = a;
  const TrcStep *second = b;

  if (first->start_ps != second->start_ps)
    return TRC_COMPARE (first->start_ps, second->start_ps);
  if (first->end_ps != second->end_ps)
    return TRC_COMPARE (second->end_ps, first->end_ps);

  return TRC_COMPARE (first->event, second->event);
}

void
trc_steps_sort (TrcSteps *steps)
{
  trc_vec_sort (steps, compare_steps);
}

void
trc_steps_keep_outermost (TrcSteps *steps)
{
  gsize n_kept = 0;

  TRC_VEC_FOREACH (step, steps)
    if (n_kept == 0 || step->end_ps > steps->data[n_kept - 1].end_ps)
      steps->data[n_kept++] = *step;

  steps->len = n_kept;
}

void
trc_steps_join (TrcSteps *steps)
{
  for (gsize i = 1; i < steps->len; i++)
    steps->data[i - 1].end_ps = steps->data[i].start_ps;

  if (steps->len > 1)
    trc_vec_last (steps).is_partial = TRUE;
}

void
trc_steps_number (TrcSteps *steps)
{
  for (gsize i = 0; i < steps->len; i++)
    steps->data[i].number = (gint64) i;
}

gboolean
trc_activity_add_window (TrcActivity *activity, gsize step, gint64 start_ps, gint64 end_ps)
{
  TrcSplit split = {
    .step = (guint32) step,
    .start_ps = CLAMP (start_ps, TRC_TIME_MIN, TRC_TIME_MAX),
    .end_ps = CLAMP (end_ps, TRC_TIME_MIN, TRC_TIME_MAX),
  };

  return trc_vec_push (&activity->splits, split);
}

gboolean
trc_activity_take_windows (TrcActivity *activity, const TrcSteps *steps)
{
  for (gsize i = 0; i < steps->len; i++)
    if (!trc_activity_add_window (activity, i, steps->data[i].start_ps, steps->data[i].end_ps))
      return FALSE;

  return TRUE;
}

typedef gboolean (*MarkerFunc) (const TrcHostStage *host, TrcSteps *markers, GError **error);

static gboolean
try_markers (TrcHostStage *host, MarkerFunc find, gboolean even_without, GError **error)
{
  trc_autovec TrcSteps markers = { 0 };

  if (!find (host, &markers, error))
    return FALSE;
  if (markers.len == 0 && !even_without)
    return TRUE;

  return trc_steps_from_markers (host, &markers, error);
}

static gboolean
find_named (TrcHostStage *host, GError **error)
{
  if (!try_markers (host, trc_markers_find_named, TRUE, error))
    return FALSE;
  if (host->steps.len > 0)
    return TRUE;

  return trc_steps_from_named_work (host, error);
}

gboolean
trc_steps_find (TrcHostStage *host, GError **error)
{
  if (host->step_name != NULL)
    return find_named (host, error);

  if (!try_markers (host, trc_markers_find_numbered, TRUE, error))
    return FALSE;
  if (host->steps.len == 0 && !trc_steps_from_rows (host, error))
    return FALSE;
  if (host->steps.len == 0 && !try_markers (host, trc_markers_find_calls, FALSE, error))
    return FALSE;
  if (host->steps.len == 0 && !trc_steps_from_runs (host, error))
    return FALSE;

  return TRUE;
}
