/* SPDX-License-Identifier: MIT */

/* Takes the steps that a file stores on its devices' own rows. */

#include "trc-steps-private.h"

typedef struct
{
  TrcHostStage *host;
  TrcIndex keys;                 /* numbered like the host's steps, until those are sorted */
  TRC_VEC (gint64) first_starts; /* of each step, on the first device that has it */
} Reader;

/* A label ends with the step's number, as in "train 7", or is only that. */
static void
read_label (const TrcHostStage *host, const char *label, TrcStep *step)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (host->strings_lock);
  TrcStrings *strings = host->stage->analysis->strings;
  const char *space = strrchr (label, ' ');

  step->name = label;
  if (!g_ascii_string_to_signed (space != NULL ? space + 1 : label, 10, G_MININT64, G_MAXINT64,
                                 &step->number, NULL))
    return;

  if (space != NULL)
    step->name =
        trc_strings_get (strings, trc_strings_add (strings, label, (gsize) (space - label)));
  else
    step->name = "step";
}

/* Devices may have begun at different steps, so events pair up by group or else by name, and never
 * by position. A name that comes again on one device is another step. */
static guint32
find_step (Reader *self, const TrcTrackFacts *facts, guint32 event, TrcIndex *seen)
{
  gsize place = 0;
  guint64 key = trc_changes_get (&facts->groups, event, &place);
  gsize n_seen = seen->keys.len;

  if (key == 0)
    key = trc_mix ((guintptr) trc_event_kind (facts->track, event)->label);
  if (trc_index_add (seen, key) < n_seen)
    key = trc_mix (key) + event;

  return trc_index_add (&self->keys, key);
}

static gboolean
list_windows (const TrcHostStage *host, const TrcTrackFacts *facts, TrcSteps *windows)
{
  const TrcTrack *timed = trc_track_facts_get_timed (facts);

  for (guint32 i = 0; i < timed->n_events; i++)
    {
      TrcEventRef event = { .track = facts->track,
                            .index = trc_track_facts_get_recorded (facts, i) };
      TrcStep window = trc_step_for_event (event, TRC_STEPS_STORED);

      window.start_ps = trc_event_start (timed, i);
      window.end_ps = trc_event_end (timed, i);
      window.number = i;
      read_label (host, trc_event_kind (timed, i)->label, &window);
      if (!trc_vec_push (windows, window))
        return FALSE;
    }

  trc_steps_join (windows);
  return TRUE;
}

static gboolean
add_step (Reader *self, const TrcStep *window)
{
  if (!trc_vec_push (&self->first_starts, window->start_ps))
    return FALSE;

  return trc_vec_push (&self->host->steps, *window);
}

/* The host's step is the longest of its devices' windows. `activity` may be NULL. */
static gboolean
read_row (Reader *self, const TrcTrack *row, TrcActivity *activity)
{
  const TrcTrackFacts *facts = &self->host->stage->facts->tracks[row->number];
  TrcSteps *steps = &self->host->steps;
  trc_autovec TrcSteps windows = { 0 };
  g_auto (TrcIndex) seen = { 0 };

  if (!list_windows (self->host, facts, &windows))
    return FALSE;

  TRC_VEC_FOREACH (window, &windows)
    {
      guint32 step = find_step (self, facts, (guint32) (window->event - row->first_id), &seen);

      if (step == TRC_NONE)
        return FALSE;
      if (step >= steps->len && !add_step (self, window))
        return FALSE;
      if (activity != NULL &&
          !trc_activity_add_window (activity, step, window->start_ps, window->end_ps))
        return FALSE;

      if (trc_step_get_duration (window) > trc_step_get_duration (&steps->data[step]))
        steps->data[step] = *window;
    }

  return TRUE;
}

static gboolean
are_shuffled (const Reader *self)
{
  const TrcStep *steps = self->host->steps.data;
  const gint64 *first_starts = self->first_starts.data;

  for (gsize i = 1; i < self->host->steps.len; i++)
    if (first_starts[i] > first_starts[i - 1] && steps[i].start_ps < steps[i - 1].start_ps)
      return TRUE;

  return FALSE;
}

/* Where clocks differ by more than a step, windows of several devices would come out of order. */
static void
move_to_first_device (Reader *self)
{
  for (gsize i = 0; i < self->host->steps.len; i++)
    {
      TrcStep *step = &self->host->steps.data[i];
      gint64 duration_ps = trc_step_get_duration (step);

      step->start_ps = self->first_starts.data[i];
      step->end_ps = MIN (trc_add (step->start_ps, duration_ps), TRC_TIME_MAX);
    }
}

/* Puts the steps in the order of time, and tells the windows. */
static gboolean
order_steps (TrcHostStage *host)
{
  g_autofree guint32 *places = trc_new (guint32, host->steps.len);

  if (places == NULL)
    return FALSE;

  /* Until the steps are judged, `median` is free to hold where each came from. */
  for (gsize i = 0; i < host->steps.len; i++)
    host->steps.data[i].median = i;
  trc_steps_sort (&host->steps);
  for (guint32 i = 0; i < host->steps.len; i++)
    places[host->steps.data[i].median] = i;

  TRC_VEC_FOREACH (activity, &host->activities)
    {
      TRC_VEC_FOREACH (split, &(*activity)->splits)
        split->step = places[split->step];

      if ((*activity)->splits.len == 0 && !trc_activity_take_windows (*activity, &host->steps))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_rows (Reader *self)
{
  const TrcStage *stage = self->host->stage;

  TRC_VEC_FOREACH (device, &self->host->facts->devices)
    {
      const TrcTrack *row = trc_device_find_row (*device, TRC_ROW_STEPS);
      guint32 first = trc_processors_first (stage->processors, *device);
      gboolean has_ops = first < trc_processors_end (stage->processors, *device);

      if (row == NULL || (has_ops && !trc_processors_takes_part (stage->processors, *device)))
        continue;

      /* A device without ops speaks only where none has any. */
      if (!has_ops && self->host->activities.len > 0)
        continue;

      if (!read_row (self, row, has_ops ? &stage->analysis->activities[first] : NULL))
        return FALSE;
    }

  if (self->host->steps.len == 0)
    return TRUE;

  if (are_shuffled (self))
    move_to_first_device (self);

  return order_steps (self->host);
}

gboolean
trc_steps_from_rows (TrcHostStage *host, GError **error)
{
  Reader self = { .host = host };
  gboolean fits = read_rows (&self);

  trc_index_clear (&self.keys);
  trc_vec_clear (&self.first_starts);
  if (!fits)
    return trc_fail_memory (error);

  return TRUE;
}
