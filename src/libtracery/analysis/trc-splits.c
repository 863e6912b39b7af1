/* SPDX-License-Identifier: MIT */

/* Divides each device's steps into compute, communication, transfers and idle
 * time, and finds the longest idle gaps. */

#include "base/trc-search.h"
#include "trc-analysis.h"
#include "trc-intervals.h"
#include "trc-link-index.h"

#define MAX_GAPS 20

typedef struct
{
  const TrcStage *stage;
  const TrcDevice *device;
  TrcIntervals *sets[TRC_N_OP_CLASSES]; /* one for each track of the device */
  TrcSplit *splits;
  gsize first_split, n_splits;
  TrcGaps gaps;
} Work;

static gboolean
has_ops (const TrcFacts *ops, const TrcDevice *device)
{
  TRC_VEC_FOREACH (track, &device->tracks)
    if (ops->tracks[(*track)->number].ops != NULL)
      return TRUE;
  return FALSE;
}

typedef struct
{
  gint64 end_ps;
  TrcIntervals *set;
} Running;

/* A loop or call that holds other ops is at work only between them. On a GPU,
 * kernels that lie within one another just run at once. */
static gboolean
collect_track (gsize index, guint worker, gpointer data, GError **error)
{
  Work *work = data;
  const TrcFacts *ops = work->stage->facts;
  const TrcTrack *track = work->device->tracks.data[index];
  const guint32 *column = ops->tracks[track->number].ops;
  trc_autovec TRC_VEC (Running) running = { 0 };
  gint64 reached_ps = TRC_TIME_MIN;
  gboolean fits = TRUE;

  for (guint64 i = 0; column != NULL && i <= track->n_events && fits; i++)
    {
      gboolean is_end = i == track->n_events;
      gint64 start_ps = is_end ? G_MAXINT64 : trc_event_start (track, i),
             end_ps = is_end ? G_MAXINT64 : trc_event_end (track, (guint32) i);
      TrcIntervals *set;

      if (!is_end && column[i] == 0)
        continue;
      for (; running.len > 0 && trc_vec_last (&running).end_ps < end_ps; running.len--)
        {
          fits &= trc_intervals_add (trc_vec_last (&running).set, reached_ps,
                                     trc_vec_last (&running).end_ps);
          reached_ps = MAX (reached_ps, trc_vec_last (&running).end_ps);
        }
      if (is_end)
        break;

      set = &work->sets[ops->ops.data[column[i]].op_class][index];
      if (running.len > 0)
        fits &= trc_intervals_add (trc_vec_last (&running).set, reached_ps, start_ps);
      if (work->device->type == TRC_DEVICE_GPU)
        fits &= trc_intervals_add (set, start_ps, end_ps);
      else
        {
          /* What it shares with an op that it only overlaps is its time too. */
          fits &= trc_intervals_add (
                      set, MAX (start_ps, set->len > 0 ? trc_vec_last (set).start_ps : start_ps),
                      MIN (reached_ps, end_ps)) &&
                  trc_vec_push (&running, (Running){ end_ps, set });
          reached_ps = MAX (reached_ps, start_ps);
        }
      if (!trc_keep_going (work->stage->cancellable, i, error))
        return FALSE;
    }
  return fits || trc_fail_memory (error);
}

static gboolean
measure (Work *work, const TrcIntervals *set, gsize field_offset)
{
  g_autofree gint64 *totals = trc_intervals_accumulate (set);

  for (gsize i = 0; totals != NULL && i < work->n_splits; i++)
    G_STRUCT_MEMBER (gint64, &work->splits[i], field_offset) =
        trc_intervals_measure (set, totals, work->splits[i].start_ps, work->splits[i].end_ps);
  return totals != NULL;
}

static gboolean
note_gap (TrcGaps *gaps, TrcGap gap)
{
  gsize place = gaps->len;

  while (place > 0 &&
         gaps->data[place - 1].end_ps - gaps->data[place - 1].start_ps < gap.end_ps - gap.start_ps)
    place--;
  if (place == MAX_GAPS || gap.end_ps <= gap.start_ps)
    return TRUE;
  if (!trc_vec_extend (gaps, MIN (gaps->len + 1, MAX_GAPS)))
    return FALSE;

  memmove (gaps->data + place + 1, gaps->data + place, (gaps->len - place - 1) * sizeof gap);
  gaps->data[place] = gap;
  return TRUE;
}

/* Only from the first step to the last: before and after, the device is not waiting for anything.
 */
static gboolean
note_gaps (Work *work, const TrcIntervals *busy)
{
  gint64 from_ps = work->splits[0].start_ps, to_ps = work->splits[work->n_splits - 1].end_ps;

  for (gsize i = 0; i <= busy->len; i++)
    if (!note_gap (&work->gaps,
                   (TrcGap){ work->device,
                             i > 0 ? MAX (from_ps, busy->data[i - 1].end_ps) : from_ps,
                             i < busy->len ? MIN (to_ps, busy->data[i].start_ps) : to_ps }))
      return FALSE;
  return TRUE;
}

/* Each class gets what the union grows by when it is added. */
static gboolean
divide (Work *work)
{
  TrcIntervals *busy = work->sets[TRC_OP_COMPUTE];

  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    if (!trc_intervals_unite_all (work->sets[i], work->device->tracks.len) ||
        (i > 0 && !trc_intervals_unite (busy, work->sets[i])) ||
        !measure (work, busy, offsetof (TrcSplit, class_ps) + i * sizeof (gint64)))
      return FALSE;

  for (gsize i = 0; i < work->n_splits; i++)
    for (guint j = TRC_N_OP_CLASSES - 1; j > 0; j--)
      work->splits[i].class_ps[j] -= work->splits[i].class_ps[j - 1];

  if (work->splits[0].step == TRC_NONE)
    {
      work->splits[0].start_ps = busy->len > 0 ? busy->data[0].start_ps : 0;
      work->splits[0].end_ps = busy->len > 0 ? trc_vec_last (busy).end_ps : 0;
    }
  return measure (work, work->sets[TRC_OP_COMMUNICATION], offsetof (TrcSplit, communication_ps)) &&
         note_gaps (work, busy);
}

static void
add_work (TrcSplit *split, gint64 start_ps, gint64 end_ps)
{
  gboolean is_first = split->work_start_ps == split->work_end_ps;

  split->work_start_ps = is_first ? start_ps : MIN (split->work_start_ps, start_ps);
  split->work_end_ps = is_first ? end_ps : MAX (split->work_end_ps, end_ps);
}

/* By kind of link. */
typedef struct
{
  const TrcHost *host;
  TrcLinkIndex *indexes[2];
} TrcLaunches;

static const TrcLinkKind launch_kinds[] = { TRC_LINK_LAUNCH, TRC_LINK_PROGRAM_LAUNCH };

static void
trc_launches_clear (TrcLaunches *launches)
{
  g_clear_pointer (&launches->indexes[0], trc_link_index_free);
  g_clear_pointer (&launches->indexes[1], trc_link_index_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcLaunches, trc_launches_clear)

static gboolean
trc_launches_list (TrcLaunches *launches,
                   const TrcStage *stage,
                   const TrcHost *host,
                   GError **error)
{
  trc_launches_clear (launches);
  launches->host = host;
  for (guint i = 0; i < 2; i++)
    {
      TrcLinkChoice choice = { stage->facts, host, launch_kinds[i], TRC_LINK_LEAVES };

      launches->indexes[i] = trc_link_index_new (&choice, stage->cancellable, error);
      if (launches->indexes[i] == NULL)
        return FALSE;
    }
  return TRUE;
}

static void
attribute_launches (Work *work, const TrcLaunches *launches, const TrcStep *steps)
{
  gsize place = 0;

  for (guint kind = 0; kind < 2 && launches->host != NULL; kind++)
    TRC_VEC_FOREACH (track, &work->device->tracks)
      {
        TrcLinkCursor cursor = trc_link_cursor (&work->stage->facts->tracks[(*track)->number].links,
                                                launch_kinds[kind], TRC_LINK_ARRIVES);

        while (trc_link_cursor_next (&cursor))
          {
            TrcLinked found = trc_link_index_find (launches->indexes[kind], cursor.end.key, &place);
            gint64 time_ps = found.count > 0 ? trc_linked_start (found, 0) : G_MININT64;
            gsize next = TRC_LOWER_BOUND (i, 0, work->n_splits, steps[i].start_ps <= time_ps);

            if (next > 0 && time_ps <= steps[next - 1].end_ps)
              add_work (&work->splits[next - 1], trc_event_start (*track, cursor.end.event),
                        trc_event_end (*track, cursor.end.event));
          }
      }
}

/* A device runs behind its host. Its step lasts until the step's work is done
 * there, and begins no earlier than the one before has ended. */
static void
place_windows (Work *work, const TrcLaunches *launches, gsize first_step)
{
  const TrcStep *steps = work->stage->analysis->steps.data + first_step;
  const TrcTrack *stored = trc_device_find_row (work->device, TRC_ROW_STEPS);
  gint64 late_ps = TRC_TIME_MIN;

  if (stored != NULL && stored->n_events != work->n_splits)
    stored = NULL;
  for (guint32 i = 0; i < work->n_splits; i++)
    {
      work->splits[i] =
          (TrcSplit){ work->device, (guint32) first_step + i, steps[i].start_ps, steps[i].end_ps };
      if (stored != NULL)
        add_work (&work->splits[i], trc_event_start (stored, i), trc_event_end (stored, i));
    }
  if (stored == NULL && steps->origin != TRC_STEPS_INFERRED)
    attribute_launches (work, launches, steps);

  for (TrcSplit *split = work->splits; split < work->splits + work->n_splits; split++)
    {
      gboolean has_work = split->work_start_ps < split->work_end_ps;

      if (stored != NULL && steps->origin == TRC_STEPS_STORED)
        split->start_ps = split->end_ps = split->work_start_ps;
      split->start_ps = MAX (split->start_ps, late_ps);
      if (has_work && split->work_end_ps > split->end_ps)
        late_ps = split->end_ps = split->work_end_ps;
      split->end_ps = MAX (split->end_ps, split->start_ps);
    }
}

/* Adds a device's splits to the analysis, with their windows. */
static gboolean
plan_device (Work *work, const TrcLaunches *launches)
{
  TrcAnalysis *analysis = work->stage->analysis;
  gsize first_step, n_steps = trc_analysis_find_steps (analysis, work->device->host, &first_step);

  n_steps -= first_step;
  /* Stored steps are each device's own, and one without them took no part. */
  if (n_steps > 0 && analysis->steps.data[first_step].origin == TRC_STEPS_STORED &&
      trc_device_find_row (work->device, TRC_ROW_STEPS) == NULL)
    n_steps = 0;
  work->first_split = analysis->splits.len;
  work->n_splits = MAX (n_steps, 1);
  if (!trc_vec_extend (&analysis->splits, work->first_split + work->n_splits))
    return FALSE;

  work->splits = analysis->splits.data + work->first_split;
  work->splits[0] = (TrcSplit){ work->device, TRC_NONE, TRC_TIME_MIN, TRC_TIME_MAX };
  if (n_steps > 0)
    place_windows (work, launches, first_step);
  return TRUE;
}

typedef TRC_VEC (Work) Plan;

static gboolean
make_plan (Plan *plan, const TrcStage *stage, GError **error)
{
  g_autofree guint8 *accelerated = g_new0 (guint8, stage->store->hosts->len + 1);
  g_auto (TrcLaunches) launches = { 0 };

  /* Accelerators come first. Beside them, a host's ops only launch work. */
  TRC_VEC_FOREACH (item, &stage->store->devices)
    {
      const TrcDevice *device = *item;

      if (!has_ops (stage->facts, device) ||
          (!trc_device_is_accelerator (device) && accelerated[device->host->number]))
        continue;
      accelerated[device->host->number] |= trc_device_is_accelerator (device);
      if (g_cancellable_set_error_if_cancelled (stage->cancellable, error) ||
          (trc_device_is_accelerator (device) && launches.host != device->host &&
           !trc_launches_list (&launches, stage, device->host, error)))
        return FALSE;
      if (!trc_vec_push (plan, (Work){ stage, device }) ||
          !plan_device (&trc_vec_last (plan),
                        trc_device_is_accelerator (device) ? &launches : &(TrcLaunches){ 0 }))
        return trc_fail_memory (error);
    }

  return TRUE;
}

static gboolean
split_device (gsize index, guint worker, gpointer data, GError **error)
{
  Work *work = (Work *) data + index;
  gsize n_tracks = work->device->tracks.len;
  g_autofree TrcIntervals *sets = trc_new0 (TrcIntervals, TRC_N_OP_CLASSES * n_tracks);
  gboolean done;

  if (sets == NULL)
    return trc_fail_memory (error);
  /* The splits of later devices have moved the array. */
  work->splits = work->stage->analysis->splits.data + work->first_split;
  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    work->sets[i] = sets + i * n_tracks;

  done = trc_parallel (n_tracks, collect_track, work, work->stage->cancellable, error) &&
         (divide (work) || trc_fail_memory (error));
  for (gsize i = 0; i < TRC_N_OP_CLASSES * n_tracks; i++)
    trc_vec_clear (&sets[i]);
  return done;
}

gboolean
trc_splits_build (const TrcStage *stage, GError **error)
{
  trc_autovec Plan plan = { 0 };
  gboolean done = make_plan (&plan, stage, error) &&
                  trc_parallel (plan.len, split_device, plan.data, stage->cancellable, error);

  TRC_VEC_FOREACH (work, &plan)
    {
      TRC_VEC_FOREACH (gap, &work->gaps)
        done = done && (note_gap (&stage->analysis->gaps, *gap) || trc_fail_memory (error));
      trc_vec_clear (&work->gaps);
    }
  return done;
}
