/* SPDX-License-Identifier: MIT */

/* The rules by which ops join into spans. */

#include "trc-derived.h"

#include "base/trc-search.h"
#include "trc-op-cursor.h"

/* One op, as the spanners see it. */
typedef struct
{
  guint64 id;
  gint64 start_ps; /* as drawn, so that a span lies over its ops */
  gint64 end_ps;
  gint64 work_ps;
  guint64 run;
  guint64 group;
  guint64 range;
  gsize window;
  gboolean minds_gaps;
} Op;

void
trc_spanner_clear (TrcSpanner *spanner)
{
  trc_vec_clear (&spanner->open);
  trc_index_clear (&spanner->runs);
}

G_ALWAYS_INLINE static inline gboolean
begin_span (TrcSpanner *self, guint32 kind, const Op *op, GError **error)
{
  self->n_spans++;
  if (self->track == NULL)
    return TRUE;

  return trc_track_append (self->track, &self->capacity, op->start_ps, op->end_ps - op->start_ps,
                           trc_tag (kind, op->id), error);
}

G_ALWAYS_INLINE static inline void
lengthen_span (TrcSpanner *self, guint32 event, const Op *op)
{
  if (self->track != NULL && op->end_ps > trc_event_end (self->track, event))
    trc_track_set_duration (self->track, event, op->end_ps - trc_event_start (self->track, event));
}

/* There is one span for each run, whatever comes between its ops. */
G_ALWAYS_INLINE static inline gboolean
add_to_run (TrcSpanner *self, guint32 kind, const Op *op, GError **error)
{
  gsize n_runs = self->runs.keys.len;
  guint32 event;

  /* The last span is lengthened only when the track is laid out. */
  if (self->track == NULL && n_runs > 0 && op->run == self->run)
    return TRUE;

  event = trc_index_add (&self->runs, op->run);
  if (event == TRC_NONE)
    return trc_fail_memory (error);

  self->run = op->run;

  self->n_levels = 1;
  if (event == n_runs)
    return begin_span (self, kind, op, error);

  lengthen_span (self, event, op);
  return TRUE;
}

/* A span must not become a bar over time that is mostly not its own. */
G_ALWAYS_INLINE static inline gboolean
continues (const TrcSpanner *self, const TrcOpenLevel *level, guint32 kind, const Op *op)
{
  if (level->kind != kind || self->unnamed_ps - level->unnamed_before_ps > level->own_ps)
    return FALSE;

  return !op->minds_gaps || op->start_ps - level->end_ps <= trc_add (level->own_ps, level->own_ps);
}

/* Lengthens each level's open span while the name stays. From the first that ends, new ones begin.
 */
G_ALWAYS_INLINE static inline gboolean
add_to_levels (TrcSpanner *self,
               const guint32 *kinds,
               guint32 n_levels,
               const Op *op,
               GError **error)
{
  guint32 depth = 0;

  if (op->run != self->run || op->group != self->group || op->window != self->window)
    self->open.len = 0;
  self->run = op->run;
  self->group = op->group;
  self->window = op->window;

  for (; depth < MIN (n_levels, self->open.len); depth++)
    {
      TrcOpenLevel *level = &self->open.data[depth];

      if (!continues (self, level, kinds[depth], op))
        break;

      level->end_ps = MAX (level->end_ps, op->end_ps);
      level->own_ps = trc_add (level->own_ps, op->work_ps);
      lengthen_span (self, level->event, op);
    }

  if (!trc_vec_reserve (&self->open, n_levels))
    return trc_fail_memory (error);

  for (; depth < n_levels; depth++)
    {
      self->open.data[depth] = (TrcOpenLevel){
        .kind = kinds[depth],
        .event = (guint32) self->n_spans,
        .end_ps = op->end_ps,
        .own_ps = op->work_ps,
        .unnamed_before_ps = self->unnamed_ps,
      };
      if (!begin_span (self, kinds[depth], op, error))
        return FALSE;
    }

  self->open.len = n_levels;
  self->n_levels = MAX (self->n_levels, n_levels);
  return TRUE;
}

G_ALWAYS_INLINE static inline gboolean
add_op (TrcSpanner *self,
        TrcRowType row,
        const TrcSpanNames *names,
        TrcSpanPath path,
        const Op *op,
        GError **error)
{
  if (path.count == 0)
    {
      self->unnamed_ps = trc_add (self->unnamed_ps, op->work_ps);
      return TRUE;
    }

  if (row == TRC_ROW_MODULES)
    return add_to_run (self, names->levels.data[path.first], op, error);

  /* Each execution of an instruction has a range of its own, so that parts only this row. */
  if (row == TRC_ROW_INSTRUCTIONS && op->range != self->range)
    self->open.len = 0;
  self->range = op->range;

  return add_to_levels (self, names->levels.data + path.first, path.count, op, error);
}

/* How many edges of a processor's windows lie at or before a time. `last` is usually the answer. */
static inline gsize
count_edges (const TrcActivity *activity, gint64 time_ps, gsize last)
{
  const gint64 *edges = activity->edges.data;
  gsize count = activity->edges.len;

  if (last <= count && (last == 0 || edges[last - 1] <= time_ps) &&
      (last == count || time_ps < edges[last]))
    return last;

  return TRC_LOWER_BOUND (i, 0, count, edges[i] <= time_ps);
}

gboolean
trc_spanners_feed (TrcSpanner *spanners,
                   const TrcAnalysis *analysis,
                   const TrcTrack *source,
                   guint32 first,
                   guint32 end,
                   GCancellable *cancellable,
                   GError **error)
{
  const TrcSpanNames *names = analysis->span_names;
  g_auto (TrcOpCursor) cursor = { 0 };
  gsize run_place = 0;
  gsize group_place = 0;
  gsize range_place = 0;
  Op op = { 0 };

  if (!trc_op_cursor_init (&cursor, analysis->facts, source, error))
    return FALSE;

  for (gsize i = 0; i < (gsize) (end - first) * TRC_N_OP_ROWS; i++)
    spanners[i].open.len = 0;

  for (gsize n_ops = 0; trc_op_cursor_next (&cursor); n_ops++)
    {
      guint32 processor = analysis->processors->of_op[cursor.op];
      const TrcSpanPath *paths = &names->paths[(gsize) cursor.op * TRC_N_OP_ROWS];
      TrcSpanner *rows;

      if (!trc_keep_going (cancellable, n_ops, error))
        return FALSE;
      if (processor < first || processor >= end)
        continue;

      op.id = source->first_id + cursor.event;
      op.start_ps = trc_event_start (source, cursor.event);
      op.end_ps = cursor.timed != NULL ? trc_event_end (source, cursor.event) : cursor.end_ps;
      op.work_ps = trc_op_cursor_get_work (&cursor);
      op.run = trc_changes_get (&analysis->runs[source->number], cursor.event, &run_place);
      op.group = trc_changes_get (&cursor.own->groups, cursor.event, &group_place);
      op.range = trc_changes_get (&cursor.own->ranges, cursor.event, &range_place);
      op.window = count_edges (&analysis->activities[processor], cursor.start_ps, op.window);
      op.minds_gaps = op.run == 0 && source->device->type != TRC_DEVICE_GPU;

      rows = spanners + (gsize) (processor - first) * TRC_N_OP_ROWS;

#pragma GCC unroll 8
      for (guint row = 0; row < TRC_N_OP_ROWS; row++)
        if (rows[row].is_wanted &&
            !add_op (&rows[row], TRC_FIRST_OP_ROW + row, names, paths[row], &op, error))
          return FALSE;
    }

  return TRUE;
}
