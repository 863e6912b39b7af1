/* SPDX-License-Identifier: MIT */

/* Finds each host's steps: annotated ones, else those stored on a device, else
 * the runs of the module that takes the most time. */

#include "trc-analysis.h"

#include "store/trc-lanes.h"

typedef struct
{
  const TrcStage *stage;
  const TrcHost *host;
  TRC_VEC (TrcStep) steps;
} Finder;

static gboolean
add_event (Finder *self, TrcEventRef event, gint64 number, TrcStepOrigin origin)
{
  return trc_vec_push (&self->steps,
                       (TrcStep){ self->host, trc_event_kind (event.track, event.index)->name,
                                  number, trc_event_start (event.track, event.index),
                                  trc_event_end (event.track, event.index), trc_event_id (event),
                                  origin });
}

static int
compare_steps (const void *a, const void *b)
{
  const TrcStep *first = a, *second = b;

  if (first->start_ps != second->start_ps)
    return TRC_COMPARE (first->start_ps, second->start_ps);
  return first->end_ps != second->end_ps ? TRC_COMPARE (second->end_ps, first->end_ps)
                                         : TRC_COMPARE (first->event, second->event);
}

static void
sort_steps (Finder *self)
{
  if (self->steps.len > 0)
    qsort (self->steps.data, self->steps.len, sizeof (TrcStep), compare_steps);
}

/* For steps that the user did not mark: what stands in for them may only start the
 * work, and the wait between them would be nobody's. So each lasts until the next. */
static void
number_and_join (Finder *self)
{
  for (gsize i = 0; i < self->steps.len; i++)
    {
      self->steps.data[i].number = (gint64) i;
      if (i > 0)
        self->steps.data[i - 1].end_ps = self->steps.data[i].start_ps;
    }
}

static gboolean
belongs_to_input_pipeline (TrcEventRef event)
{
  trc_autovec TrcIds ancestors = { 0 };

  trc_collect_ancestors (event, &ancestors);
  TRC_VEC_FOREACH (ancestor, &ancestors)
    {
      if (trc_event_kind (event.track, *ancestor)->roles & TRC_KIND_INPUT_PIPELINE)
        return TRUE;
    }
  return event.track->is_input_pipeline;
}

/* Roots with a number outrank those without, and then the higher level wins. */
static gint64
rank (const TrcMark *root)
{
  return (root->has_number ? G_MAXINT32 : 0) + MIN (root->level, G_MAXINT32);
}

static gboolean
find_annotated (Finder *self)
{
  gint64 best = 0;
  gsize n_kept = 0;

  TRC_VEC_FOREACH (item, &self->stage->facts->hosts[self->host->number].tracks)
    {
      const TrcTrackFacts *own = *item;

      if (trc_device_is_accelerator (own->track->device))
        continue;
      TRC_VEC_FOREACH (root, &own->marks)
        {
          TrcEventRef event = { own->track, root->event };

          if (root->level == 0 || rank (root) < best ||
              (!root->has_number && belongs_to_input_pipeline (event)))
            continue;
          if (rank (root) > best)
            self->steps.len = 0;
          best = rank (root);
          if (!add_event (self, event, root->number, TRC_STEPS_ANNOTATED))
            return FALSE;
        }
    }

  /* A root within another is a part of that step. Numbered steps of other threads may run at once,
   * though. */
  sort_steps (self);
  TRC_VEC_FOREACH (step, &self->steps)
    {
      const TrcStep *last = n_kept > 0 ? &self->steps.data[n_kept - 1] : NULL;

      if (last != NULL && step->end_ps <= last->end_ps &&
          (best <= G_MAXINT32 || trc_store_find_event (self->stage->store, step->event).track ==
                                     trc_store_find_event (self->stage->store, last->event).track))
        continue;

      self->steps.data[n_kept++] = *step;
    }
  self->steps.len = n_kept;
  if (best <= G_MAXINT32)
    number_and_join (self);
  return TRUE;
}

static const TrcTrack *
find_row (const Finder *self, TrcRowType type)
{
  const TrcTrack *track = NULL;

  for (gsize i = 0; i < self->stage->store->devices.len && track == NULL; i++)
    if (self->stage->store->devices.data[i]->host == self->host)
      track = trc_device_find_row (self->stage->store->devices.data[i], type);
  return track;
}

/* A stored step's label ends with its number, as in "train 7". */
static gboolean
find_stored (Finder *self)
{
  const TrcTrack *track = find_row (self, TRC_ROW_STEPS);

  for (guint32 i = 0; track != NULL && i < track->n_events; i++)
    {
      const char *label = trc_event_kind (track, i)->label;
      const char *space = strrchr (label, ' ');
      gint64 number = i;
      gboolean numbered = g_ascii_string_to_signed (space != NULL ? space + 1 : label, 10,
                                                    G_MININT64, G_MAXINT64, &number, NULL);
      TrcStrings *strings = self->stage->analysis->strings;

      if (!add_event (self, (TrcEventRef){ track, i }, number, TRC_STEPS_STORED))
        return FALSE;
      trc_vec_last (&self->steps).name =
          !numbered ? label
          : space != NULL
              ? trc_strings_get (strings, trc_strings_add (strings, label, (gsize) (space - label)))
              : "step";
    }
  return TRUE;
}

/* Gives TRC_NONE unless the largest is a third of the sum or more: a lesser module says little of
 * the capture. */
static guint32
find_main (const gint64 *totals, gsize count)
{
  guint32 largest = 0;
  gint64 sum = 0;

  for (guint32 i = 0; i < count; i++)
    {
      largest = totals[i] > totals[largest] ? i : largest;
      sum = trc_add (sum, totals[i]);
    }
  return sum > 0 && totals[largest] >= sum / 3 ? largest : TRC_NONE;
}

static gboolean
infer_from_row (Finder *self, const TrcTrack *track)
{
  g_autofree gint64 *totals = trc_new0 (gint64, track->n_kinds);
  guint32 main_kind;

  if (totals == NULL)
    return FALSE;
  for (guint32 i = 0; i < track->n_events; i++)
    totals[trc_event_kind_id (track, i)] =
        trc_add (totals[trc_event_kind_id (track, i)], trc_event_duration (track, i));

  main_kind = find_main (totals, track->n_kinds);
  for (guint32 i = 0; i < track->n_events; i++)
    if (trc_event_kind_id (track, i) == main_kind &&
        !add_event (self, (TrcEventRef){ track, i }, 0, TRC_STEPS_INFERRED))
      return FALSE;
  return TRUE;
}

static const guint32 *
get_ops (const Finder *self, const TrcTrack *track)
{
  return track->device->host == self->host ? self->stage->facts->tracks[track->number].ops : NULL;
}

/* Ops with a run id are gathered by it. Without one, a run begins whenever the module's first op
 * comes round again. */
static gboolean
gather_runs (Finder *self, const TrcTrack *track, guint32 module, TrcIndex *runs)
{
  const TrcFacts *ops = self->stage->facts;
  const TrcTrackFacts *own = &ops->tracks[track->number];
  gsize run_place = 0, group_place = 0;
  const guint32 *column = get_ops (self, track);
  guint32 first_op = 0, last_op = 0;
  guint64 round = 0;

  for (guint32 i = 0; column != NULL && i < track->n_events; i++)
    {
      guint32 number;
      guint64 run;
      TrcStep *step;

      if (ops->ops.data[column[i]].module != module)
        continue;
      first_op = first_op != 0 ? first_op : column[i];
      round += column[i] == first_op && last_op != first_op;
      last_op = column[i];

      run = trc_changes_get (&own->groups, i, &group_place);
      if (run == 0)
        run = trc_changes_get (&own->runs, i, &run_place);
      number = trc_index_add (runs, run != 0 ? run : round);
      if (number == TRC_NONE ||
          (number == self->steps.len &&
           !add_event (self, (TrcEventRef){ track, i }, 0, TRC_STEPS_INFERRED)) ||
          number >= self->steps.len)
        return FALSE;

      step = &self->steps.data[number];
      step->name = trc_stacks_text (ops->stacks, module);
      step->start_ps = MIN (step->start_ps, trc_event_start (track, i));
      step->end_ps = MAX (step->end_ps, trc_event_end (track, i));
    }
  return TRUE;
}

static gboolean
infer_from_ops (Finder *self)
{
  const TrcFacts *ops = self->stage->facts;
  g_autofree gint64 *totals = trc_new0 (gint64, trc_strings_count (ops->stacks->strings));
  g_auto (TrcIndex) runs = { 0 };
  const TrcTrack *busiest = NULL;
  guint32 module;

  if (totals == NULL)
    return FALSE;
  TRC_VEC_FOREACH (track, &self->stage->store->tracks)
    {
      const guint32 *column = get_ops (self, *track);

      for (guint32 i = 0; column != NULL && i < (*track)->n_events; i++)
        if ((module = ops->ops.data[column[i]].module) != 0)
          totals[module] = trc_add (totals[module], trc_event_duration ((*track), i));
      if (column != NULL && (*track)->device->type == TRC_DEVICE_GPU &&
          (busiest == NULL || (*track)->n_events > busiest->n_events))
        busiest = *track;
    }
  if ((module = find_main (totals, trc_strings_count (ops->stacks->strings))) == TRC_NONE)
    return TRUE;

  /* A GPU's other streams would count their rounds differently. */
  TRC_VEC_FOREACH (track, &self->stage->store->tracks)
    if ((busiest == NULL || *track == busiest) && !gather_runs (self, *track, module, &runs))
      return FALSE;
  return TRUE;
}

static gboolean
infer (Finder *self)
{
  const TrcTrack *modules = find_row (self, TRC_ROW_MODULES);

  if (!(modules != NULL ? infer_from_row (self, modules) : infer_from_ops (self)))
    return FALSE;

  /* One run is no repetition. */
  self->steps.len = self->steps.len > 1 ? self->steps.len : 0;
  sort_steps (self);
  number_and_join (self);
  return TRUE;
}

gboolean
trc_steps_build (const TrcStage *stage, GError **error)
{
  for (guint i = 0; i < stage->store->hosts->len; i++)
    {
      Finder self = { stage, stage->store->hosts->pdata[i] };
      gboolean fits = find_annotated (&self) && (self.steps.len > 0 || find_stored (&self)) &&
                      (self.steps.len > 0 || infer (&self));

      TRC_VEC_FOREACH (step, &self.steps)
        fits = fits && trc_vec_push (&stage->analysis->steps, *step);
      trc_vec_clear (&self.steps);
      if (!fits)
        return trc_fail_memory (error);
      if (g_cancellable_set_error_if_cancelled (stage->cancellable, error))
        return FALSE;
    }
  return TRUE;
}

const char *
trc_step_get_origin_name (const TrcStep *step)
{
  static const char *const names[] = { "annotated", "stored", "inferred" };

  return names[step->origin];
}
