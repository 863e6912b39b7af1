/* SPDX-License-Identifier: MIT */

/* Starts a step wherever a device does the work that the user named: an op, another of its events,
 * or a program. */

#include "trc-steps-private.h"

/* The functions without an error give FALSE when memory runs out. */
static gboolean
list_events (const TrcHostStage *host,
             const TrcActivity *activity,
             const TrcTrackFacts *facts,
             TrcSteps *steps)
{
  const TrcTrack *timed = trc_track_facts_get_timed (facts);
  guint32 name_id = trc_strings_find (host->stage->store->strings, host->step_name);

  for (guint32 i = 0; i < timed->n_events; i++)
    {
      TrcEventRef event = { .track = facts->track,
                            .index = trc_track_facts_get_recorded (facts, i) };
      guint32 op = facts->ops != NULL ? facts->ops[event.index] : 0;
      TrcStep step;

      if (trc_event_kind (timed, i)->name_id != name_id)
        continue;
      if (op != 0 && host->stage->processors->of_op[op] != activity->processor->number)
        continue;

      step = trc_step_for_event (event, TRC_STEPS_NAMED);
      step.start_ps = trc_event_start (timed, i);
      step.end_ps = trc_event_end (timed, i);
      if (!trc_vec_push (steps, step))
        return FALSE;
    }

  return TRUE;
}

static gboolean
list_runs (const TrcHostStage *host, const TrcActivity *activity, TrcSteps *steps)
{
  TRC_VEC_FOREACH (run, &activity->runs)
    {
      TrcStep step;

      if (!g_str_equal (run->module, host->step_name))
        continue;

      step = trc_step_for_event (run->event, TRC_STEPS_NAMED);
      step.name = run->module;
      step.start_ps = run->start_ps;
      step.end_ps = run->end_ps;
      if (!trc_vec_push (steps, step))
        return FALSE;
    }

  return TRUE;
}

static gboolean
list_steps (const TrcHostStage *host, const TrcActivity *activity, TrcSteps *steps)
{
  TRC_VEC_FOREACH (track, &activity->processor->physical->tracks)
    if (!list_events (host, activity, &host->stage->facts->tracks[(*track)->number], steps))
      return FALSE;

  if (steps->len == 0 && !list_runs (host, activity, steps))
    return FALSE;

  trc_steps_sort (steps);
  trc_steps_keep_outermost (steps);
  trc_steps_number (steps);
  trc_steps_join (steps);
  return TRUE;
}

/* The host's steps are those of the processor that has the most. */
static gboolean
find_steps (TrcHostStage *host)
{
  TRC_VEC_FOREACH (activity, &host->activities)
    {
      trc_autovec TrcSteps own = { 0 };

      if (!list_steps (host, *activity, &own) || !trc_activity_take_windows (*activity, &own))
        return FALSE;
      if (own.len <= host->steps.len)
        continue;

      host->steps.len = 0;
      if (!trc_vec_append (&host->steps, &own))
        return FALSE;
    }

  TRC_VEC_FOREACH (activity, &host->activities)
    {
      if ((*activity)->splits.len == host->steps.len)
        continue;

      (*activity)->splits.len = 0;
      if (!trc_activity_take_windows (*activity, &host->steps))
        return FALSE;
    }

  return TRUE;
}

gboolean
trc_steps_from_named_work (TrcHostStage *host, GError **error)
{
  if (!find_steps (host))
    return trc_fail_memory (error);

  return TRUE;
}
