/* SPDX-License-Identifier: MIT */

/* Finds what the host was doing while a device was idle. */

#include "trc-causes.h"

#include "store/trc-lanes.h"

/* The first explains most. */
typedef enum
{
  CLASS_COMPILATION,
  CLASS_INPUT,
  CLASS_MAIN_THREAD,
  CLASS_OTHER_THREAD,
  CLASS_PLUMBING,
  CLASS_NONE,
} Class;

/* The one that calls most. */
static const TrcTrackFacts *
find_main_thread (const TrcHostFacts *host)
{
  const TrcTrackFacts *thread = NULL;

  TRC_VEC_FOREACH (track, &host->tracks)
    if (!trc_device_is_accelerator ((*track)->track->device) &&
        (*track)->n_calls > (thread != NULL ? thread->n_calls : 0))
      thread = *track;

  return thread;
}

static Class
classify (const TrcTrackFacts *track, guint32 event, gboolean on_main_thread)
{
  guint32 roles = trc_event_kind (track->track, event)->roles;
  const TrcMark *mark = trc_track_facts_find_mark (track, event);

  if (roles & TRC_KIND_COMPILATION)
    return CLASS_COMPILATION;
  if (roles & TRC_KIND_INPUT_WAIT)
    return CLASS_INPUT;
  if (roles & TRC_KIND_PLUMBING || (mark != NULL && (mark->level > 0 || mark->is_call)))
    return CLASS_PLUMBING;

  return on_main_thread ? CLASS_MAIN_THREAD : CLASS_OTHER_THREAD;
}

typedef struct
{
  gint64 start_ps; /* of the gap, on the host's clock */
  gint64 end_ps;
  TrcEventRef event;
  Class class;
} Best;

/* Of the events that cover half of the gap, the shortest of a class says most. */
static void
consider (Best *best, const TrcTrackFacts *facts, guint32 event, gboolean on_main_thread)
{
  const TrcTrack *track = facts->track;
  gint64 covered_ps = MIN (trc_event_end (track, event), best->end_ps) -
                      MAX (trc_event_start (track, event), best->start_ps);
  Class class;

  if (covered_ps < (best->end_ps - best->start_ps) / 2)
    return;
  if (trc_event_kind (track, event)->roles & TRC_KIND_NO_CAUSE)
    return;

  class = classify (facts, event, on_main_thread);
  if (class > best->class)
    return;
  if (class == best->class &&
      trc_event_duration (track, event) > trc_event_duration (best->event.track, best->event.index))
    return;

  best->event = (TrcEventRef){ .track = track, .index = event };
  best->class = class;
}

/* A compilation within another is only a part of it. */
static TrcEventRef
find_whole_compilation (const TrcHostAnalysis *host, TrcEventRef part)
{
  TRC_VEC_FOREACH (whole, &host->compilations)
    if (trc_event_end (whole->track, whole->index) >= trc_event_end (part.track, part.index))
      return *whole;

  return part;
}

gboolean
trc_host_find_doing (const TrcAnalysis *analysis,
                     const TrcHost *host,
                     gint64 start_ps,
                     gint64 end_ps,
                     TrcEventRef *cause,
                     GError **error)
{
  const TrcHostFacts *threads = &analysis->facts->hosts[host->number];
  const TrcTrackFacts *main_thread = find_main_thread (threads);
  Best best = { .start_ps = start_ps, .end_ps = end_ps, .class = CLASS_NONE };
  gint64 middle_ps = start_ps + (end_ps - start_ps) / 2;
  trc_autovec TrcIds alive = { 0 };

  TRC_VEC_FOREACH (facts, &threads->tracks)
    {
      const TrcTrack *track = (*facts)->track;
      const guint32 *work =
          trc_processors_takes_part (analysis->processors, track->device) ? (*facts)->ops : NULL;

      if (track->device->type != TRC_DEVICE_CPU || track->holds_counters)
        continue;

      alive.len = 0;
      if (!trc_collect_alive (track, trc_track_search (track, middle_ps + 1), middle_ps - 1,
                              &alive))
        return trc_fail_memory (error);

      /* The ops of a CPU that takes part are a device's doing, and not the host's. */
      TRC_VEC_FOREACH (event, &alive)
        if (work == NULL || work[*event] == 0)
          consider (&best, *facts, *event, *facts == main_thread);
    }

  *cause = best.event;
  if (best.class == CLASS_COMPILATION)
    *cause = find_whole_compilation (&analysis->hosts[host->number], best.event);

  return TRUE;
}

gboolean
trc_gap_find_cause (const TrcAnalysis *analysis,
                    const TrcGap *gap,
                    TrcEventRef *cause,
                    GError **error)
{
  gint64 start_ps = MIN (trc_add (gap->start_ps, gap->activity->lead_ps), TRC_TIME_MAX);
  gint64 end_ps = MIN (trc_add (gap->end_ps, gap->activity->lead_ps), TRC_TIME_MAX);

  return trc_host_find_doing (analysis, gap->activity->processor->device->host, start_ps, end_ps,
                              cause, error);
}
