/* SPDX-License-Identifier: MIT */

/* Finds why a step was slow. */

#include "trc-causes.h"

#include "analysis/trc-pieces.h"
#include "base/trc-search.h"

enum
{
  USUAL,
  SLOW
};

typedef struct
{
  TrcCauses *causes;
  const TrcAnalysis *analysis;
  const TrcTrackFacts *track;
  guint which;
  gboolean out_of_memory;
} Measure;

void
trc_causes_clear (TrcCauses *causes)
{
  trc_index_clear (&causes->names);
  trc_vec_clear (&causes->list);
  trc_vec_clear (&causes->on_track);
}

static TrcGrowth *
add_time (Measure *self, const TrcKind *kind, gint64 time_ps)
{
  TrcCauses *causes = self->causes;
  guint32 key = kind->roles & TRC_KIND_NUMBERED_STEP ? TRC_NONE : kind->name_id;
  guint32 number = trc_index_add (&causes->names, key);
  TrcGrowth *growth;

  if (number == TRC_NONE || !trc_vec_extend (&causes->list, (gsize) number + 1) ||
      !trc_vec_reserve (&causes->on_track, causes->list.len))
    {
      self->out_of_memory = TRUE;
      return NULL;
    }

  growth = &causes->list.data[number];
  if (!growth->is_on_track)
    causes->on_track.data[causes->on_track.len++] = number;

  growth->name = trc_kind_get_stem (kind, self->track->track->device->host);
  growth->is_plumbing = (kind->roles & TRC_KIND_PLUMBING) != 0;
  growth->is_on_track = TRUE;
  growth->track_ps[self->which] = trc_add (growth->track_ps[self->which], time_ps);
  return growth;
}

static void
add_event (gpointer data, guint32 event, gint64 own_ps)
{
  Measure *self = data;
  const TrcKind *kind = trc_event_kind (self->track->track, event);

  if (kind->roles & TRC_KIND_NO_CAUSE)
    return;
  if (self->track->ops == NULL || self->track->ops[event] == 0)
    add_time (self, kind, own_ps);
}

static void
add_op (gpointer data, guint32 event, gint64 own_ps)
{
  Measure *self = data;
  const TrcOp *op = &self->analysis->facts->ops.data[self->track->ops[event]];
  TrcGrowth *growth = add_time (self, trc_event_kind (self->track->track, event), own_ps);

  if (growth != NULL && op->op_class != TRC_OP_COMMUNICATION)
    growth->is_work |= trc_processors_takes_part (self->analysis->processors, op->device);
}

/* Threads that wait for one thing would multiply it, so a name counts where it grew most. */
static void
finish_track (TrcCauses *causes, gboolean are_compilations)
{
  TRC_VEC_FOREACH (number, &causes->on_track)
    {
      TrcGrowth *growth = &causes->list.data[*number];
      gint64 growth_ps = growth->track_ps[SLOW] - growth->track_ps[USUAL];

      if (are_compilations || !growth->is_known || growth_ps > trc_growth_get (growth))
        {
          growth->before_ps = growth->track_ps[USUAL];
          growth->after_ps = growth->track_ps[SLOW];
        }

      growth->sum_growth_ps =
          are_compilations ? growth_ps : trc_add (growth->sum_growth_ps, growth_ps);
      growth->is_compilation = are_compilations;
      growth->is_known = TRUE;
      growth->is_on_track = FALSE;
      growth->track_ps[USUAL] = 0;
      growth->track_ps[SLOW] = 0;
    }

  causes->on_track.len = 0;
}

/* An accelerator's own window, else the host's step. */
static TrcSplit
find_window (const TrcAnalysis *analysis, const TrcDevice *device, gsize number)
{
  const TrcStep *step = &analysis->steps.data[number];
  gsize in_host = number - analysis->hosts[step->host->number].first_step;
  const TrcActivity *activity;
  gsize place;

  if (trc_device_is_accelerator (device) &&
      trc_processors_takes_part (analysis->processors, device))
    {
      activity = &analysis->activities[trc_processors_first (analysis->processors, device)];
      place = TRC_LOWER_BOUND (i, 0, activity->splits.len, activity->splits.data[i].step < in_host);
      if (place < activity->splits.len && activity->splits.data[place].step == in_host)
        return activity->splits.data[place];
    }

  return (TrcSplit){ .start_ps = step->start_ps, .end_ps = step->end_ps };
}

static gboolean
measure_track (Measure *self, const gsize steps[2], GCancellable *cancellable, GError **error)
{
  const TrcTrack *track = self->track->track;

  /* Rows of steps and modules only wrap the work that could be the cause. */
  if (track->holds_counters ||
      (track->row != TRC_ROW_OTHER && track->op_content == TRC_HOLDS_NO_OPS))
    return TRUE;

  for (self->which = USUAL; self->which <= SLOW; self->which++)
    {
      TrcSplit window = find_window (self->analysis, track->device, steps[self->which]);
      g_auto (TrcPieces) events = trc_pieces (self->track, FALSE);
      g_auto (TrcPieces) ops = trc_pieces (self->track, TRUE);

      if (!trc_pieces_walk (&events, window.start_ps, window.end_ps, NULL, add_event, self,
                            cancellable, error))
        return FALSE;
      if (ops.ops != NULL && !trc_pieces_walk (&ops, window.start_ps, window.end_ps, NULL, add_op,
                                               self, cancellable, error))
        return FALSE;
    }

  finish_track (self->causes, FALSE);
  return TRUE;
}

/* A compilation's time is spread over many passes and threads, so it counts whole. */
static void
measure_compilations (Measure *self, const gsize steps[2])
{
  for (self->which = USUAL; self->which <= SLOW; self->which++)
    {
      const TrcStep *step = &self->analysis->steps.data[steps[self->which]];
      gint64 from_ps = step->start_ps;

      TRC_VEC_FOREACH (event, &self->analysis->hosts[step->host->number].compilations)
        {
          gint64 start_ps = MAX (trc_event_start (event->track, event->index), from_ps);
          gint64 end_ps = MIN (trc_event_end (event->track, event->index), step->end_ps);

          if (end_ps <= start_ps)
            continue;

          add_time (self, trc_event_kind (event->track, event->index), end_ps - start_ps);
          from_ps = end_ps;
        }
    }

  finish_track (self->causes, TRUE);
}

gboolean
trc_causes_find (TrcCauses *causes,
                 const TrcAnalysis *analysis,
                 gsize step,
                 GCancellable *cancellable,
                 GError **error)
{
  const gsize steps[] = { [USUAL] = analysis->steps.data[step].median, [SLOW] = step };
  Measure self = { .causes = causes, .analysis = analysis };

  trc_causes_clear (causes);
  TRC_VEC_FOREACH (track, &analysis->facts->hosts[analysis->steps.data[step].host->number].tracks)
    {
      self.track = *track;
      if (!measure_track (&self, steps, cancellable, error))
        return FALSE;
    }

  measure_compilations (&self, steps);
  if (self.out_of_memory)
    return trc_fail_memory (error);

  /* What only moved to another thread did not grow. */
  TRC_VEC_FOREACH (growth, &causes->list)
    if (trc_growth_get (growth) > growth->sum_growth_ps && trc_growth_get (growth) > 0)
      growth->before_ps = growth->after_ps - MAX (growth->sum_growth_ps, 0);

  return TRUE;
}

/* The host's waits grow with whatever they wait for, and so do the runtime and the step's own
 * event. */
static guint
get_rank (const TrcGrowth *growth, const TrcStep *step)
{
  if (growth->is_compilation)
    return 3;
  if (growth->is_work)
    return 2;

  return growth->is_plumbing || g_str_equal (growth->name, step->name) ? 0 : 1;
}

const TrcGrowth *
trc_causes_choose (const TrcCauses *causes, const TrcStep *step)
{
  const TrcGrowth *best = NULL;
  gint64 most_ps = 0;

  TRC_VEC_FOREACH (growth, &causes->list)
    most_ps = MAX (most_ps, trc_growth_get (growth));

  TRC_VEC_FOREACH (growth, &causes->list)
    {
      gint64 growth_ps = trc_growth_get (growth);

      if (growth_ps <= 0 || growth_ps < most_ps / 2)
        continue;
      if (best != NULL && get_rank (growth, step) < get_rank (best, step))
        continue;

      if (best == NULL || get_rank (growth, step) > get_rank (best, step) ||
          growth_ps > trc_growth_get (best))
        best = growth;
    }

  return best;
}
