/* SPDX-License-Identifier: MIT */

/* Gathers a device's ops into runs: by the row that records them, else by their ids, else by when
 * a program's first op comes round again. */

#include "trc-runs-private.h"

#include "base/trc-search.h"
#include "trc-op-cursor.h"

typedef struct
{
  TrcHostStage *host;
  const TrcDevice *device;
  const TrcTrack *row; /* of recorded runs, or NULL */
  TrcIndex ids;        /* the ops' ids for their runs */
  TrcIndex keys;       /* of runs, numbered like `places` */
  TrcIds places;       /* among their processors' runs */
  TrcRounds rounds;
} Finder;

static void
finder_clear (Finder *self)
{
  trc_index_clear (&self->ids);
  trc_index_clear (&self->keys);
  trc_vec_clear (&self->places);
  trc_rounds_clear (&self->rounds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Finder, finder_clear)

static TrcActivity *
get_activity (const Finder *self, guint32 op)
{
  const TrcStage *stage = self->host->stage;

  return &stage->analysis->activities[stage->processors->of_op[op]];
}

/* A device with such a row has one processor. */
static gboolean
add_recorded (Finder *self, GError **error)
{
  const TrcStage *stage = self->host->stage;
  const TrcTrackFacts *facts = &stage->facts->tracks[self->row->number];
  const TrcTrack *timed = trc_track_facts_get_timed (facts);
  TrcActivity *activity =
      &stage->analysis->activities[trc_processors_first (stage->processors, self->device)];

  for (guint32 i = 0; i < timed->n_events; i++)
    {
      TrcRun run = {
        .module = trc_event_kind (timed, i)->name,
        .start_ps = trc_event_start (timed, i),
        .end_ps = trc_event_end (timed, i),
        .first_op_ps = G_MAXINT64,
        .last_op_end_ps = G_MININT64,
        .event = { .track = self->row, .index = trc_track_facts_get_recorded (facts, i) },
      };

      if (!trc_vec_push (&activity->runs, run))
        return trc_fail_memory (error);
    }

  return TRUE;
}

/* These give a run's place plus 1, or 0 for none. `last` is that of the op before. */
static guint32
find_recorded (const Finder *self,
               const TrcActivity *activity,
               const TrcOpCursor *cursor,
               guint32 last)
{
  const TrcRun *runs = activity->runs.data;
  gint64 start_ps = cursor->start_ps;
  gint64 end_ps = cursor->end_ps;
  gsize next = last;

  /* Usually only the ops have times on the device's own clock. */
  if (self->host->stage->facts->tracks[self->row->number].own_clock == NULL)
    {
      start_ps = trc_event_start (cursor->own->track, cursor->event);
      end_ps = trc_event_end (cursor->own->track, cursor->event);
    }

  if (last == 0 || start_ps < runs[last - 1].start_ps || start_ps >= runs[last - 1].end_ps)
    next = TRC_LOWER_BOUND (i, 0, activity->runs.len, runs[i].start_ps <= start_ps);

  if (next == 0 || (start_ps >= runs[next - 1].end_ps && end_ps > runs[next - 1].end_ps))
    return 0;

  return (guint32) next;
}

/* `id` is the op's own, or else `round` tells the run. Gives TRC_NONE when memory runs out. */
static guint32
find_or_add (Finder *self, const TrcOpCursor *cursor, guint64 id, guint32 round)
{
  const TrcFacts *facts = self->host->stage->facts;
  guint32 module = facts->ops.data[cursor->op].module;
  TrcActivity *activity = get_activity (self, cursor->op);
  guint32 id_number = id != 0 ? trc_index_add (&self->ids, id) : TRC_NONE - round;
  guint64 key = trc_mix (trc_pair (activity->processor->number, module)) + id_number;
  guint32 number = trc_index_add (&self->keys, key);
  TrcRun run;

  if (number < self->places.len)
    return self->places.data[number];

  run = (TrcRun){
    .module = trc_stacks_text (facts->stacks, module),
    .id = id,
    .first_op_ps = G_MAXINT64,
    .last_op_end_ps = G_MININT64,
  };
  if (number == TRC_NONE || id_number == TRC_NONE || !trc_vec_push (&activity->runs, run))
    return TRC_NONE;
  if (!trc_vec_push (&self->places, (guint32) activity->runs.len))
    return TRC_NONE;

  return (guint32) activity->runs.len;
}

static inline void
add_op (const Finder *self, TrcRun *run, const TrcOpCursor *cursor)
{
  if (self->row == NULL && cursor->start_ps < run->first_op_ps)
    run->event = (TrcEventRef){ .track = cursor->own->track, .index = cursor->event };

  run->first_op_ps = MIN (run->first_op_ps, cursor->start_ps);
  run->last_op_end_ps = MAX (run->last_op_end_ps, cursor->end_ps);
  run->op_ps = trc_add (run->op_ps, trc_op_cursor_get_work (cursor));
}

/* What tells the runs of one track's ops apart. */
typedef struct
{
  const TrcActivity *activity;
  guint32 module;
  guint32 round;
  guint64 id;
} Key;

static gboolean
gather_track (Finder *self, gsize track_place, GError **error)
{
  const TrcStage *stage = self->host->stage;
  const TrcTrack *track = self->device->tracks.data[track_place];
  const guint32 *rounds = self->rounds.len > 0 ? self->rounds.data[track_place] : NULL;
  g_auto (TrcOpCursor) cursor = { 0 };
  gsize id_place = 0;
  Key last = { 0 };
  guint32 place = 0;

  if (!trc_op_cursor_init (&cursor, stage->facts, track, error))
    return FALSE;

  for (gsize n_ops = 0; trc_op_cursor_next (&cursor); n_ops++)
    {
      TrcActivity *activity = get_activity (self, cursor.op);
      Key key = {
        .activity = activity,
        .module = stage->facts->ops.data[cursor.op].module,
        .round = rounds != NULL ? rounds[cursor.event] : 0,
        .id = trc_changes_get (&cursor.own->runs, cursor.event, &id_place),
      };

      if (!trc_keep_going (stage->cancellable, n_ops, error))
        return FALSE;

      if (self->row != NULL)
        place = find_recorded (self, activity, &cursor, place);
      else if (key.module == 0)
        place = 0;
      else if (key.activity != last.activity || key.module != last.module ||
               key.round != last.round || key.id != last.id)
        place = find_or_add (self, &cursor, key.id, key.round);

      if (place == TRC_NONE ||
          !trc_changes_set (&stage->analysis->runs[track->number], cursor.event, place))
        return trc_fail_memory (error);

      if (place != 0)
        add_op (self, &activity->runs.data[place - 1], &cursor);
      last = key;
    }

  return TRUE;
}

static int
compare_runs (const void *a, const void *b)
{
  const TrcRun *first = a;
  const TrcRun *second = b;

  if (first->start_ps != second->start_ps)
    return TRC_COMPARE (first->start_ps, second->start_ps);

  return TRC_COMPARE (trc_event_id (first->event), trc_event_id (second->event));
}

/* The analysis keeps the runs of ops only to tell them apart, so they may be put in order now. */
static void
finish_runs (TrcActivity *activity)
{
  TRC_VEC_FOREACH (run, &activity->runs)
    {
      if (run->first_op_ps > run->last_op_end_ps)
        continue;

      run->start_ps = run->first_op_ps;
      run->end_ps = run->last_op_end_ps;
    }

  trc_vec_sort (&activity->runs, compare_runs);
}

gboolean
trc_runs_find (TrcHostStage *host, const TrcDevice *device, GError **error)
{
  const TrcStage *stage = host->stage;
  g_auto (Finder) self = { .host = host, .device = device };

  if (device->type == TRC_DEVICE_TPU)
    self.row = trc_device_find_row (device, TRC_ROW_MODULES);

  if (self.row != NULL && !add_recorded (&self, error))
    return FALSE;
  if (self.row == NULL && !trc_rounds_count (&self.rounds, host, device, error))
    return FALSE;

  for (gsize i = 0; i < device->tracks.len; i++)
    if (!gather_track (&self, i, error))
      return FALSE;

  for (guint32 i = trc_processors_first (stage->processors, device);
       i < trc_processors_end (stage->processors, device); i++)
    finish_runs (&stage->analysis->activities[i]);

  return TRUE;
}
