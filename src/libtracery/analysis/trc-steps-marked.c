/* SPDX-License-Identifier: MIT */

/* Turns markers into steps. A marker says when the host asked for work, and the host can be many
 * steps ahead. So each op goes to the marker during which it was issued, and the step lasts until
 * that work is done. */

#include "trc-steps-private.h"

#include "base/trc-search.h"
#include "trc-op-cursor.h"

#define NO_WORK G_MININT64

typedef struct
{
  TrcHostStage *host;
  const TrcSteps *markers;
  TrcIds longest;         /* for each marker, the one that ends last of it and those before */
  TrcSortItems by_thread; /* a track and a marker; only where markers overlap */
  gint64 *ends_ps;        /* of the last op, for each of the host's processors and each marker */
} Marking;

static void
marking_clear (Marking *self)
{
  trc_vec_clear (&self->longest);
  trc_vec_clear (&self->by_thread);
  g_free (self->ends_ps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Marking, marking_clear)

static gboolean
index_markers (Marking *self, GError **error)
{
  const TrcStep *markers = self->markers->data;
  gboolean overlap = FALSE;

  for (guint32 i = 0; i < self->markers->len; i++)
    {
      guint32 longest = i > 0 ? self->longest.data[i - 1] : 0;

      overlap |= i > 0 && markers[i].start_ps < markers[longest].end_ps;
      if (!trc_vec_push (&self->longest,
                         markers[i].end_ps >= markers[longest].end_ps ? i : longest))
        return trc_fail_memory (error);
    }

  for (guint32 i = 0; overlap && i < self->markers->len; i++)
    if (!trc_vec_push (&self->by_thread, (TrcSortItem){ .key = markers[i].track, .value = i }))
      return trc_fail_memory (error);

  return trc_sort (self->by_thread.data, self->by_thread.len, NULL, error);
}

/* The latest marker that holds a time, or TRC_NONE. */
static guint32
find_at (const Marking *self, gint64 time_ps)
{
  const TrcStep *markers = self->markers->data;
  gsize next = TRC_LOWER_BOUND (i, 0, self->markers->len, markers[i].start_ps <= time_ps);

  if (next == 0)
    return TRC_NONE;
  if (time_ps <= markers[next - 1].end_ps)
    return (guint32) next - 1;
  if (time_ps <= markers[self->longest.data[next - 1]].end_ps)
    return self->longest.data[next - 1];

  return TRC_NONE;
}

/* Where the markers of several threads hold the event, that of its own thread wins. */
static guint32
find_marker (const Marking *self, TrcEventRef issue, guint32 last)
{
  const TrcStep *markers = self->markers->data;
  const TrcSortItem *items = self->by_thread.data;
  gint64 time_ps = trc_event_start (issue.track, issue.index);
  guint32 track = issue.track->number;
  gsize next;

  if (last != TRC_NONE && time_ps >= markers[last].start_ps && time_ps < markers[last].end_ps &&
      (self->by_thread.len == 0 || markers[last].track == track))
    return last;

  next = TRC_LOWER_BOUND (i, 0, self->by_thread.len,
                          items[i].key < track || (items[i].key == track &&
                                                   markers[items[i].value].start_ps <= time_ps));
  if (next > 0 && items[next - 1].key == track && time_ps <= markers[items[next - 1].value].end_ps)
    return (guint32) items[next - 1].value;

  return find_at (self, time_ps);
}

/* Gives one processor's work to the markers. */
typedef struct
{
  const Marking *marking;
  TrcActivity *activity;
  gint64 *ends_ps;
  gint64 lead_ps;
  TrcIssueMemo memo;
  guint32 marker;
} Giver;

static inline gboolean
give (Giver *self, TrcEventRef launch, gint64 start_ps, gint64 end_ps, GError **error)
{
  const Marking *marking = self->marking;

  self->lead_ps = MAX (self->lead_ps, trc_event_start (launch.track, launch.index) - start_ps);
  if (marking->markers->len == 0)
    return TRUE;
  if (!trc_launches_find_issue (marking->host->launches, &self->memo, &launch, error))
    return FALSE;

  self->marker = find_marker (marking, launch, self->marker);
  if (self->marker != TRC_NONE)
    self->ends_ps[self->marker] = MAX (self->ends_ps[self->marker], end_ps);

  return TRUE;
}

static gboolean
give_kernels (Giver *self, const TrcTrack *track, GError **error)
{
  const TrcHostStage *host = self->marking->host;
  g_auto (TrcOpCursor) ops = { 0 };
  const TrcLinkIndex *index = NULL;
  gboolean has_launches = FALSE;
  TrcLinkCursor ends;
  gsize place = 0;

  if (host->stage->facts->tracks[track->number].ops == NULL)
    return TRUE;
  if (!trc_op_cursor_init (&ops, host->stage->facts, track, error))
    return FALSE;

  ends = trc_link_cursor (&ops.own->links, TRC_LINK_LAUNCH, TRC_LINK_ARRIVES);
  for (gsize n_ends = 0; trc_link_cursor_next (&ends); n_ends++)
    {
      TrcEventRef launch;

      if (index == NULL)
        index = trc_launches_get_index (host->launches, TRC_LINK_LAUNCH, error);
      if (index == NULL || !trc_keep_going (host->stage->cancellable, n_ends, error))
        return FALSE;

      launch = trc_launch_find (index, ends.end.key, &place);
      if (launch.track == NULL || ops.own->ops[ends.end.event] == 0)
        continue;

      has_launches = TRUE;
      trc_op_cursor_move (&ops, ends.end.event);
      if (!give (self, launch, ops.start_ps, ops.end_ps, error))
        return FALSE;
    }

  self->activity->has_launches |= has_launches;
  return TRUE;
}

static gboolean
give_work (gsize index, guint worker, gpointer data, GError **error)
{
  const Marking *marking = data;
  TrcActivity *activity = marking->host->activities.data[index];
  const TrcDevice *device = activity->processor->physical;
  Giver self = {
    .marking = marking,
    .activity = activity,
    .ends_ps = marking->ends_ps + index * marking->markers->len,
    .marker = TRC_NONE,
  };

  TRC_VEC_FOREACH (run, &activity->runs)
    if (run->launch.track != NULL && run->first_op_ps <= run->last_op_end_ps &&
        !give (&self, run->launch, run->first_op_ps, run->last_op_end_ps, error))
      return FALSE;

  if (!trc_device_is_accelerator (device))
    return TRUE;

  TRC_VEC_FOREACH (track, &device->tracks)
    if (!give_kernels (&self, *track, error))
      return FALSE;

  /* From here on, the ends are on the host's clock. */
  activity->lead_ps = self.lead_ps;
  for (gsize i = 0; i < marking->markers->len; i++)
    if (self.ends_ps[i] != NO_WORK)
      self.ends_ps[i] = MIN (trc_add (self.ends_ps[i], self.lead_ps), TRC_TIME_MAX);

  return TRUE;
}

static gboolean
holds_an_op (const Marking *self, const TrcDevice *device)
{
  TRC_VEC_FOREACH (track, &device->tracks)
    {
      const guint32 *ops = self->host->stage->facts->tracks[(*track)->number].ops;

      for (guint32 i = 0; ops != NULL && i < (*track)->n_events; i++)
        if (ops[i] != 0 && find_at (self, trc_event_start (*track, i)) != TRC_NONE)
          return TRUE;
    }

  return FALSE;
}

/* Only where ops have no launches do they go by time. */
static gboolean
issued_work (const Marking *self)
{
  const TrcHostStage *host = self->host;

  for (gsize i = 0; i < host->activities.len * self->markers->len; i++)
    if (self->ends_ps[i] != NO_WORK)
      return TRUE;

  TRC_VEC_FOREACH (activity, &host->activities)
    if (!(*activity)->has_launches && holds_an_op (self, (*activity)->processor->physical))
      return TRUE;

  return FALSE;
}

/* A step that outlasts its marker delays those that follow. Steps that run side by side on several
 * threads delay only those of their own. */
static gboolean
place_steps (const Marking *self, const gint64 *ends_ps, TrcSteps *steps)
{
  gint64 late_ps = G_MININT64;

  steps->len = 0;
  if (!trc_vec_append (steps, self->markers))
    return FALSE;

  for (gsize i = 0; i < steps->len; i++)
    {
      gsize number = self->by_thread.len > 0 ? self->by_thread.data[i].value : i;
      TrcStep *step = &steps->data[number];

      if (i > 0 && self->by_thread.len > 0 && self->by_thread.data[i - 1].key != step->track)
        late_ps = G_MININT64;

      step->start_ps = MAX (step->start_ps, late_ps);
      if (ends_ps[number] > step->end_ps)
        late_ps = MAX (late_ps, ends_ps[number]);
      step->end_ps = MAX (step->end_ps, late_ps);
    }

  return TRUE;
}

static gboolean
place_all (Marking *self)
{
  TrcHostStage *host = self->host;
  gsize n_markers = self->markers->len;
  gint64 *latest_ps = self->ends_ps + host->activities.len * n_markers;
  trc_autovec TrcSteps windows = { 0 };

  for (gsize i = 0; i < host->activities.len; i++)
    {
      TrcActivity *activity = host->activities.data[i];
      const gint64 *ends_ps = self->ends_ps + i * n_markers;

      if (!place_steps (self, ends_ps, &windows))
        return FALSE;

      for (gsize step = 0; step < n_markers; step++)
        {
          const TrcStep *window = &windows.data[step];

          latest_ps[step] = MAX (latest_ps[step], ends_ps[step]);
          if (!trc_activity_add_window (activity, step,
                                        trc_add (window->start_ps, -activity->lead_ps),
                                        trc_add (window->end_ps, -activity->lead_ps)))
            return FALSE;
        }
    }

  return place_steps (self, latest_ps, &host->steps);
}

gboolean
trc_steps_from_markers (TrcHostStage *host, const TrcSteps *markers, GError **error)
{
  g_auto (Marking) self = { .host = host, .markers = markers };
  gsize n_ends = (host->activities.len + 1) * markers->len; /* the last row is the host's */
  TrcStepOrigin origin;

  self.ends_ps = trc_new (gint64, n_ends);
  if (self.ends_ps == NULL)
    return trc_fail_memory (error);

  for (gsize i = 0; i < n_ends; i++)
    self.ends_ps[i] = NO_WORK;

  if (!index_markers (&self, error))
    return FALSE;
  if (!trc_parallel (host->activities.len, give_work, &self, host->stage->cancellable, error))
    return FALSE;
  if (markers->len == 0)
    return TRUE;

  /* A marker inside a traced function is recorded once, while it is compiled. */
  origin = markers->data->origin;
  if (origin != TRC_STEPS_NAMED && host->activities.len > 0 && !issued_work (&self))
    {
      host->stage->analysis->hosts[host->host->number].ignores_markers |=
          origin == TRC_STEPS_ANNOTATED;
      return TRUE;
    }

  if (!place_all (&self))
    return trc_fail_memory (error);

  return TRUE;
}
