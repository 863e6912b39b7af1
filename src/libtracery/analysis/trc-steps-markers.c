/* SPDX-License-Identifier: MIT */

/* Finds the host's events that mark steps. */

#include "trc-steps-private.h"

#include "store/trc-lanes.h"

static gboolean
is_in_input_pipeline (TrcEventRef event)
{
  guint32 index = event.index;

  if (event.track->is_input_pipeline)
    return TRUE;

  for (;;)
    {
      index = trc_lanes_find_parent (event.track, index);
      if (index == TRC_NONE)
        return FALSE;
      if (trc_event_kind (event.track, index)->roles & TRC_KIND_INPUT_PIPELINE)
        return TRUE;
    }
}

/* Leaves out one that lies inside the last on its thread. Those of other threads may run at once.
 */
static gboolean
add_marker (TrcSteps *markers, TrcStep marker)
{
  if (markers->len > 0 && trc_vec_last (markers).track == marker.track &&
      marker.end_ps <= trc_vec_last (markers).end_ps)
    return TRUE;

  return trc_vec_push (markers, marker);
}

/* Those of the highest level. */
static gboolean
list_roots (const TrcHostStage *host, TrcStepOrigin origin, TrcSteps *markers, GError **error)
{
  gboolean wants_numbers = origin == TRC_STEPS_ANNOTATED;
  gint64 level = 1;

  TRC_VEC_FOREACH (track, &host->facts->tracks)
    {
      if (trc_device_is_accelerator ((*track)->track->device))
        continue;

      TRC_VEC_FOREACH (mark, &(*track)->marks)
        {
          TrcEventRef event = { .track = (*track)->track, .index = mark->event };
          TrcStep marker;

          if (mark->level < level || mark->has_number != wants_numbers)
            continue;
          if (!wants_numbers && is_in_input_pipeline (event))
            continue;

          if (mark->level > level)
            markers->len = 0;
          level = mark->level;

          marker = trc_step_for_event (event, origin);
          marker.number = mark->number;
          if (!add_marker (markers, marker))
            return trc_fail_memory (error);
        }
    }

  trc_steps_sort (markers);
  return TRUE;
}

gboolean
trc_markers_find_numbered (const TrcHostStage *host, TrcSteps *markers, GError **error)
{
  return list_roots (host, TRC_STEPS_ANNOTATED, markers, error);
}

static gint64
find_consumers_end (const TrcHostStage *host, guint64 key)
{
  gint64 end_ps = G_MININT64;

  TRC_VEC_FOREACH (track, &host->facts->tracks)
    {
      TrcLinkCursor cursor =
          trc_link_cursor (&(*track)->links, TRC_LINK_PRODUCER, TRC_LINK_ARRIVES);

      while (trc_link_cursor_next (&cursor))
        if (cursor.end.key == key)
          end_ps = MAX (end_ps, trc_event_end ((*track)->track, cursor.end.event));
    }

  return end_ps;
}

/* A call may only hand the work over. So each lasts until the next, and the last until the work
 * that it handed over is done. */
static void
join_calls (const TrcHostStage *host, TrcSteps *markers)
{
  TrcLinkCursor cursor;
  TrcEventRef event;
  TrcStep *last;

  if (markers->len == 0)
    return;

  trc_steps_keep_outermost (markers);
  trc_steps_number (markers);
  trc_steps_join (markers);

  last = &trc_vec_last (markers);
  event = trc_store_find_event (host->stage->store, last->event);
  cursor = trc_link_cursor_near (&host->stage->facts->tracks[last->track].links, event.index);
  while (trc_link_cursor_next (&cursor))
    if (cursor.end.event == event.index && cursor.end.kind == TRC_LINK_PRODUCER &&
        cursor.end.sides & TRC_LINK_LEAVES)
      last->end_ps = MAX (last->end_ps, find_consumers_end (host, cursor.end.key));
}

gboolean
trc_markers_find_calls (const TrcHostStage *host, TrcSteps *markers, GError **error)
{
  if (!list_roots (host, TRC_STEPS_CALLS, markers, error))
    return FALSE;

  join_calls (host, markers);
  return TRUE;
}

static gboolean
list_named (const TrcHostStage *host,
            const TrcTrackFacts *facts,
            guint32 name_id,
            TrcSteps *markers,
            gboolean *all_numbered)
{
  const TrcTrack *track = facts->track;
  gboolean is_stem = g_strcmp0 (host->step_name, host->host->dialect->step_name) == 0;

  for (guint32 i = 0; i < track->n_events; i++)
    {
      const TrcKind *kind = trc_event_kind (track, i);
      const TrcMark *mark;
      TrcStep marker;

      if (kind->name_id != name_id && !(is_stem && kind->roles & TRC_KIND_NUMBERED_STEP))
        continue;

      /* The ops of a CPU that takes part are a device's work, and not the host's. */
      if (facts->ops != NULL && facts->ops[i] != 0 &&
          trc_processors_takes_part (host->stage->processors, track->device))
        continue;

      mark = trc_track_facts_find_mark (facts, i);
      marker = trc_step_for_event ((TrcEventRef){ .track = track, .index = i }, TRC_STEPS_NAMED);
      if (mark != NULL && mark->has_number)
        marker.number = mark->number;
      else
        *all_numbered = FALSE;

      if (!add_marker (markers, marker))
        return FALSE;
    }

  return TRUE;
}

gboolean
trc_markers_find_named (const TrcHostStage *host, TrcSteps *markers, GError **error)
{
  guint32 name_id = trc_strings_find (host->stage->store->strings, host->step_name);
  gboolean all_numbered = TRUE;

  TRC_VEC_FOREACH (track, &host->facts->tracks)
    {
      const TrcDevice *device = (*track)->track->device;

      if (g_cancellable_set_error_if_cancelled (host->stage->cancellable, error))
        return FALSE;
      if (trc_device_is_accelerator (device) &&
          trc_processors_takes_part (host->stage->processors, device))
        continue;
      if (!list_named (host, *track, name_id, markers, &all_numbered))
        return trc_fail_memory (error);
    }

  /* Any other event is only a point that the loop passes. */
  trc_steps_sort (markers);
  if (!all_numbered)
    join_calls (host, markers);

  return TRUE;
}
