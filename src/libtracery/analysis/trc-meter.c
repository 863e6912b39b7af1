/* SPDX-License-Identifier: MIT */

#include "trc-meter.h"

#include "base/trc-search.h"

#define ALL_WORK (TRC_N_OP_CLASSES - 1)
#define ONLY_COMMUNICATION TRC_N_OP_CLASSES

/* Shorter gaps are only the seams between kernels. */
#define MIN_GAP_PS 1000000
#define GAPS_IN_STEP 1000

gboolean
trc_meter_init (TrcMeter *self, TrcActivity *activity, gint64 median_step_ps, GError **error)
{
  *self = (TrcMeter){
    .activity = activity,
    .has_steps = activity->splits.len > 0,
    .first_ps = G_MAXINT64,
    .min_gap_ps = MAX (MIN_GAP_PS, median_step_ps / GAPS_IN_STEP),
  };
  for (guint i = 0; i < TRC_N_UNIONS; i++)
    self->reach_ps[i] = TRC_TIME_MIN;

  if (!trc_vec_reserve (&self->at_edges, activity->edges.len))
    return trc_fail_memory (error);

  return TRUE;
}

void
trc_meter_clear (TrcMeter *self)
{
  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    trc_vec_clear (&self->pieces[i]);
  trc_vec_clear (&self->at_edges);
  trc_vec_clear (&self->gaps);
}

gboolean
trc_gaps_add (TrcGaps *gaps, TrcGap gap)
{
  gint64 duration_ps = gap.end_ps - gap.start_ps;
  gsize place = gaps->len;

  while (place > 0 && gaps->data[place - 1].end_ps - gaps->data[place - 1].start_ps < duration_ps)
    place--;

  if (place == TRC_MAX_GAPS)
    return TRUE;
  if (!trc_vec_extend (gaps, MIN (gaps->len + 1, TRC_MAX_GAPS)))
    return FALSE;

  memmove (gaps->data + place + 1, gaps->data + place, (gaps->len - place - 1) * sizeof gap);
  gaps->data[place] = gap;
  return TRUE;
}

/* Before its first window and after its last, a device is not waiting for anything. */
static void
note_gap (TrcMeter *self, gint64 end_ps)
{
  const TrcActivity *activity = self->activity;
  TrcGap gap = { .activity = activity, .start_ps = self->reach_ps[ALL_WORK], .end_ps = end_ps };

  if (self->has_steps)
    {
      gap.start_ps = MAX (gap.start_ps, activity->edges.data[0]);
      gap.end_ps = MIN (gap.end_ps, trc_vec_last (&activity->edges));
    }
  else
    {
      gap.start_ps = MAX (gap.start_ps, self->first_ps);
    }

  if (gap.end_ps - gap.start_ps >= self->min_gap_ps && !trc_gaps_add (&self->gaps, gap))
    self->out_of_memory = TRUE;
}

/* All work so far starts before these edges, so what reaches past one is in one piece. */
static inline void
pass_edges (TrcMeter *self, gint64 time_ps)
{
  const TrcActivity *activity = self->activity;

  while (self->at_edges.len < activity->edges.len &&
         activity->edges.data[self->at_edges.len] <= time_ps)
    {
      gint64 edge_ps = activity->edges.data[self->at_edges.len];
      TrcBusy *busy = &self->at_edges.data[self->at_edges.len++];

      for (guint i = 0; i < TRC_N_UNIONS; i++)
        busy->ps[i] = self->busy.ps[i] - MAX (self->reach_ps[i] - edge_ps, 0);
    }
}

static inline void
unite (TrcMeter *self, guint which, gint64 start_ps, gint64 end_ps)
{
  gint64 new_start_ps = MAX (start_ps, self->reach_ps[which]);
  gint64 new_end_ps = MAX (end_ps, self->reach_ps[which]);

  self->busy.ps[which] += new_end_ps - new_start_ps;
  self->reach_ps[which] = new_end_ps;
}

static inline void
take_piece (TrcMeter *self, TrcOpClass op_class, const TrcSortItem *piece)
{
  gint64 start_ps = trc_sort_key_value (piece->key);
  gint64 end_ps = (gint64) piece->value;

  self->first_ps = MIN (self->first_ps, start_ps);
  pass_edges (self, start_ps);
  if (start_ps - self->reach_ps[ALL_WORK] >= self->min_gap_ps)
    note_gap (self, start_ps);

  for (guint i = op_class; i < TRC_N_OP_CLASSES; i++)
    unite (self, i, start_ps, end_ps);
  if (op_class == TRC_OP_COMMUNICATION)
    unite (self, ONLY_COMMUNICATION, start_ps, end_ps);
}

gboolean
trc_meter_advance (TrcMeter *self, gint64 until_ps, GError **error)
{
  gsize n_taken[TRC_N_OP_CLASSES] = { 0 };

  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    if (!trc_sort (self->pieces[i].data, self->pieces[i].len, NULL, error))
      return FALSE;

  for (;;)
    {
      guint64 earliest = trc_sort_key (until_ps);
      guint next = TRC_N_OP_CLASSES;

      for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
        if (n_taken[i] < self->pieces[i].len && self->pieces[i].data[n_taken[i]].key < earliest)
          {
            earliest = self->pieces[i].data[n_taken[i]].key;
            next = i;
          }

      if (next == TRC_N_OP_CLASSES)
        break;

      take_piece (self, next, &self->pieces[next].data[n_taken[next]++]);
    }

  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    {
      TrcSortItems *pieces = &self->pieces[i];

      pieces->len -= n_taken[i];
      if (pieces->len > 0)
        memmove (pieces->data, pieces->data + n_taken[i], pieces->len * sizeof *pieces->data);
    }

  if (self->out_of_memory)
    return trc_fail_memory (error);

  return TRUE;
}

/* Each class gets what the union grows by when it is added. */
static void
add_busy (TrcSplit *split, const TrcBusy *before, const TrcBusy *after)
{
  gint64 united_ps = 0;

  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    {
      gint64 busy_ps = after->ps[i] - before->ps[i];

      split->class_ps[i] += busy_ps - united_ps;
      united_ps = busy_ps;
    }

  split->communication_ps += after->ps[ONLY_COMMUNICATION] - before->ps[ONLY_COMMUNICATION];
}

static gsize
find_edge (const TrcActivity *activity, gint64 time_ps)
{
  return TRC_LOWER_BOUND (i, 0, activity->edges.len, activity->edges.data[i] < time_ps);
}

/* Windows may overlap, so the total goes through the stretches between edges that any covers. */
static gboolean
measure_windows (TrcMeter *self)
{
  TrcActivity *activity = self->activity;
  const TrcBusy *at = self->at_edges.data;
  g_autofree gssize *opened = trc_new0 (gssize, activity->edges.len);
  gssize n_open = 0;

  if (opened == NULL)
    return FALSE;

  TRC_VEC_FOREACH (split, &activity->splits)
    {
      gsize first = find_edge (activity, split->start_ps);
      gsize last = find_edge (activity, split->end_ps);

      add_busy (split, &at[first], &at[last]);
      opened[first]++;
      opened[last]--;
    }

  activity->total.start_ps = activity->edges.data[0];
  activity->total.end_ps = activity->edges.data[0];
  for (gsize i = 0; i + 1 < activity->edges.len; i++)
    {
      n_open += opened[i];
      if (n_open == 0)
        continue;

      add_busy (&activity->total, &at[i], &at[i + 1]);
      activity->total.end_ps += activity->edges.data[i + 1] - activity->edges.data[i];
    }

  activity->outside_ps = self->busy.ps[ALL_WORK];
  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    activity->outside_ps -= activity->total.class_ps[i];

  return TRUE;
}

/* Without steps, one window runs from the first op to the last. */
static gboolean
measure_all (TrcMeter *self)
{
  TrcSplit *total = &self->activity->total;

  total->step = TRC_NONE;
  if (self->first_ps != G_MAXINT64)
    {
      total->start_ps = self->first_ps;
      total->end_ps = self->reach_ps[ALL_WORK];
    }

  add_busy (total, &(TrcBusy){ 0 }, &self->busy);
  return trc_vec_push (&self->activity->splits, *total);
}

gboolean
trc_meter_finish (TrcMeter *self, GError **error)
{
  gboolean fits;

  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    trc_vec_clear (&self->pieces[i]);

  if (self->has_steps)
    {
      pass_edges (self, G_MAXINT64);
      note_gap (self, G_MAXINT64);
      fits = measure_windows (self);
    }
  else
    {
      fits = measure_all (self);
    }

  if (!fits || self->out_of_memory)
    return trc_fail_memory (error);

  return TRUE;
}
