/* SPDX-License-Identifier: MIT */

/* Finds the launches of whole runs. A GPU's kernels have their own instead. */

#include "trc-stages.h"

static gboolean
link_recorded (TrcHostStage *host, TrcRun *run, gsize *place, GError **error)
{
  const TrcTrackFacts *facts = &host->stage->facts->tracks[run->event.track->number];
  TrcLinkCursor cursor = trc_link_cursor_near (&facts->links, run->event.index);
  const TrcLinkIndex *index =
      trc_launches_get_index (host->launches, TRC_LINK_PROGRAM_LAUNCH, error);

  if (index == NULL)
    return FALSE;

  while (trc_link_cursor_next (&cursor) && cursor.end.event <= run->event.index)
    if (cursor.end.event == run->event.index && cursor.end.kind == TRC_LINK_PROGRAM_LAUNCH)
      run->launch = trc_launch_find (index, cursor.end.key, place);

  return TRUE;
}

static gboolean
link_by_id (TrcHostStage *host, TrcRun *run, gsize *place, GError **error)
{
  const TrcLinkIndex *index = trc_launches_get_index (host->launches, TRC_LINK_RUN, error);
  TrcEventRef launch;

  if (index == NULL)
    return FALSE;

  /* A CPU has the host's clock, so what starts after the run did not launch it. */
  launch = trc_launch_find (index, (guint64) trc_sort_key_value (run->id), place);
  if (launch.track != NULL && trc_event_start (launch.track, launch.index) <= run->start_ps)
    run->launch = launch;

  return TRUE;
}

/* The calls of one program that no run has taken yet. */
typedef struct
{
  TrcIndex programs;
  TRC_VEC (TrcProgramCalls) waiting;
} Queues;

static void
queues_clear (Queues *self)
{
  trc_index_clear (&self->programs);
  trc_vec_clear (&self->waiting);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Queues, queues_clear)

/* A device does its runs in the order in which they were asked for. */
static gboolean
link_by_order (TrcHostStage *host, Queues *queues, TrcRun *run, GError **error)
{
  guint64 program = host->host->dialect->hash_program (run->module);
  guint32 number = trc_index_add (&queues->programs, program);
  gboolean is_new = number >= queues->waiting.len;
  TrcProgramCalls *calls;

  if (number == TRC_NONE || !trc_vec_extend (&queues->waiting, (gsize) number + 1))
    return trc_fail_memory (error);

  calls = &queues->waiting.data[number];
  if (is_new && !trc_launches_find_calls (host->launches, program, calls, error))
    return FALSE;
  if (calls->len == 0 || calls->data->start_ps > run->start_ps)
    return TRUE;

  run->launch = calls->data->event;
  calls->data++;
  calls->len--;
  return TRUE;
}

static gboolean
link_runs (TrcHostStage *host, TrcActivity *activity, GError **error)
{
  gboolean on_cpu = activity->processor->physical->type == TRC_DEVICE_CPU;
  g_auto (Queues) queues = { 0 };
  gsize place = 0;

  TRC_VEC_FOREACH (run, &activity->runs)
    {
      if (run->event.track->row == TRC_ROW_MODULES && !link_recorded (host, run, &place, error))
        return FALSE;
      if (on_cpu && run->id != 0 && !link_by_id (host, run, &place, error))
        return FALSE;

      activity->has_launches |= run->launch.track != NULL;
    }

  /* The calls do not say which of several virtual devices they are for. */
  if (!on_cpu || activity->has_launches || trc_processor_is_virtual (activity->processor))
    return TRUE;

  TRC_VEC_FOREACH (run, &activity->runs)
    {
      if (!link_by_order (host, &queues, run, error))
        return FALSE;

      activity->has_launches |= run->launch.track != NULL;
    }

  activity->has_guessed_launches = activity->has_launches;
  return TRUE;
}

gboolean
trc_runs_find_launches (TrcHostStage *host, const TrcDevice *device, GError **error)
{
  const TrcProcessors *processors = host->stage->processors;

  for (guint32 i = trc_processors_first (processors, device);
       i < trc_processors_end (processors, device); i++)
    if (!link_runs (host, &host->stage->analysis->activities[i], error))
      return FALSE;

  return TRUE;
}
