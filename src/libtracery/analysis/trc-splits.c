/* SPDX-License-Identifier: MIT */

/* Feeds each device's work to the meters of its processors, a stretch of time at a time. */

#include "trc-meter.h"
#include "trc-pieces.h"
#include "trc-stages.h"

/* A batch should fit the cache, but be worth a visit to every track. */
#define BATCH_EVENTS 65536
#define BATCH_EVENTS_PER_TRACK 64

typedef struct
{
  const TrcStage *stage;
  TrcMeter *meters; /* by processor */
} Work;

typedef struct
{
  const guint32 *ops;
  const TrcOp *list;
  const guint32 *of_op;
  TrcMeter *meters;
} Feed;

typedef TRC_VEC (TrcPieces) Walks;

static void
walks_clear (Walks *walks)
{
  TRC_VEC_FOREACH (walk, walks)
    trc_pieces_clear (walk);
  trc_vec_clear (walks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Walks, walks_clear)

G_ALWAYS_INLINE static inline void
feed_piece (gpointer data, guint32 event, gint64 start_ps, gint64 end_ps)
{
  const Feed *feed = data;
  guint32 op = feed->ops[event];

  trc_meter_add (&feed->meters[feed->of_op[op]], feed->list[op].op_class, start_ps, end_ps);
}

static gboolean
feed_batch (const Work *work,
            const TrcDevice *device,
            Walks *walks,
            gint64 until_ps,
            GError **error)
{
  const TrcStage *stage = work->stage;
  Feed feed = { .list = stage->facts->ops.data,
                .of_op = stage->processors->of_op,
                .meters = work->meters };

  TRC_VEC_FOREACH (item, walks)
    {
      /* A copy, which the compiler can keep in registers. */
      TrcPieces walk = *item;
      gboolean done;

      feed.ops = walk.ops;
      done =
          trc_pieces_advance (&walk, until_ps, feed_piece, NULL, &feed, stage->cancellable, error);
      *item = walk;
      if (!done)
        return FALSE;
    }

  for (guint32 i = trc_processors_first (stage->processors, device);
       i < trc_processors_end (stage->processors, device); i++)
    if (!trc_meter_advance (&work->meters[i], until_ps, error))
      return FALSE;

  return TRUE;
}

/* The longest track sets the pace. */
static gboolean
feed_device (const Work *work, const TrcDevice *device, GError **error)
{
  g_auto (Walks) walks = { 0 };
  const TrcTrack *longest = NULL;
  guint64 n_events = 0;
  guint64 n_batches;

  TRC_VEC_FOREACH (track, &device->tracks)
    {
      const TrcTrackFacts *facts = &work->stage->facts->tracks[(*track)->number];

      if (facts->ops == NULL)
        continue;
      if (!trc_vec_push (&walks, trc_pieces (facts, TRUE)))
        return trc_fail_memory (error);

      n_events += (*track)->n_events;
      if (longest == NULL || (*track)->n_events > longest->n_events)
        longest = trc_track_facts_get_timed (facts);
    }

  n_batches = n_events / MAX (BATCH_EVENTS, BATCH_EVENTS_PER_TRACK * walks.len);
  for (guint64 i = 1; longest != NULL && i < n_batches; i++)
    if (!feed_batch (work, device, &walks,
                     trc_event_start (longest, (guint32) (i * longest->n_events / n_batches)),
                     error))
      return FALSE;

  return feed_batch (work, device, &walks, G_MAXINT64, error);
}

static gboolean
split_device (gsize index, guint worker, gpointer data, GError **error)
{
  const Work *work = data;
  const TrcStage *stage = work->stage;
  const TrcDevice *device = stage->store->devices.data[index];
  gint64 median_ps = stage->analysis->hosts[device->host->number].median_step_ps;
  guint32 first = trc_processors_first (stage->processors, device);
  guint32 end = trc_processors_end (stage->processors, device);

  if (!trc_processors_takes_part (stage->processors, device))
    return TRUE;

  for (guint32 i = first; i < end; i++)
    if (!trc_meter_init (&work->meters[i], &stage->analysis->activities[i], median_ps, error))
      return FALSE;

  if (!feed_device (work, device, error))
    return FALSE;

  for (guint32 i = first; i < end; i++)
    if (!trc_meter_finish (&work->meters[i], error))
      return FALSE;

  return TRUE;
}

static gboolean
gather_gaps (const Work *work, GError **error)
{
  for (gsize i = 0; i < work->stage->processors->list.len; i++)
    TRC_VEC_FOREACH (gap, &work->meters[i].gaps)
      if (!trc_gaps_add (&work->stage->analysis->gaps, *gap))
        return trc_fail_memory (error);

  return TRUE;
}

gboolean
trc_splits_build (const TrcStage *stage, GError **error)
{
  g_autofree TrcMeter *meters = trc_new0 (TrcMeter, stage->processors->list.len);
  Work work = { .stage = stage, .meters = meters };
  gboolean done;

  if (meters == NULL)
    return trc_fail_memory (error);

  done = trc_parallel (stage->store->devices.len, split_device, &work, stage->cancellable, error);
  if (done)
    done = gather_gaps (&work, error);

  for (gsize i = 0; i < stage->processors->list.len; i++)
    trc_meter_clear (&meters[i]);

  return done;
}
