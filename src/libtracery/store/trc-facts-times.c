/* SPDX-License-Identifier: MIT */

/* Finds when ops really ran, where that is not what their events say. */

#include "trc-facts-private.h"

#include "base/trc-search.h"
#include "trc-lanes.h"

/* Keys stay within a host, so each host's are mixed apart. */
static guint64
get_key (const TrcChunk *chunk, const TrcSortItem *item)
{
  return item->key + trc_mix (chunk->facts.track->device->host->number);
}

/* Gives each key with the time of its mark, by key and then by time. */
static gboolean
list_op_ends (const TrcChunks *chunks,
              TrcSortItems *ends,
              GCancellable *cancellable,
              GError **error)
{
  TRC_VEC_FOREACH (chunk, chunks)
    TRC_VEC_FOREACH (item, &chunk->op_ends)
      {
        gint64 time_ps = trc_event_start (chunk->facts.track, (guint32) item->value);
        TrcSortItem end = { .key = trc_sort_key (time_ps), .value = get_key (chunk, item) };

        if (!trc_vec_push (ends, end))
          return trc_fail_memory (error);
      }

  if (!trc_sort (ends->data, ends->len, cancellable, error))
    return FALSE;

  TRC_VEC_FOREACH (end, ends)
    *end = (TrcSortItem){ .key = end->value, .value = end->key };

  return trc_sort (ends->data, ends->len, cancellable, error);
}

static gboolean
lengthen_op (TrcFacts *facts,
             const TrcTrack *track,
             guint32 event,
             guint64 key,
             const TrcSortItems *ends)
{
  TrcTrackFacts *own = &facts->tracks[track->number];
  guint64 start = trc_sort_key (trc_event_start (track, event));
  gsize place = TRC_LOWER_BOUND (i, 0, ends->len,
                                 ends->data[i].key < key ||
                                     (ends->data[i].key == key && ends->data[i].value < start));
  TrcLateEnd late = { .event = event };

  /* The body of a loop goes on in ops of its own, which would count twice. */
  if (place == ends->len || ends->data[place].key != key ||
      facts->ops.data[own->ops[event]].is_wrapper)
    return TRUE;

  late.end_ps = trc_sort_key_value (ends->data[place].value);
  if (late.end_ps <= trc_event_end (track, event))
    return TRUE;

  own->longest_delay_ps = MAX (own->longest_delay_ps, late.end_ps - trc_event_end (track, event));
  return trc_vec_push (&own->late_ends, late);
}

gboolean
trc_facts_join_op_ends (TrcFacts *facts,
                        const TrcChunks *chunks,
                        GCancellable *cancellable,
                        GError **error)
{
  trc_autovec TrcSortItems ends = { 0 };

  if (!list_op_ends (chunks, &ends, cancellable, error))
    return FALSE;

  TRC_VEC_FOREACH (chunk, chunks)
    TRC_VEC_FOREACH (op, &chunk->open_ops)
      if (!lengthen_op (facts, chunk->facts.track, (guint32) op->value, get_key (chunk, op), &ends))
        return trc_fail_memory (error);

  return TRUE;
}

/* What makes a device's first op keep its start. Without ops, its first event stands in. */
static gint64
find_shift (const TrcFacts *facts, const TrcDevice *device)
{
  gint64 first_ps = G_MAXINT64;
  gint64 shift_ps = 0;
  gboolean is_of_op = FALSE;

  TRC_VEC_FOREACH (track, &device->tracks)
    {
      const TrcTrackFacts *own = &facts->tracks[(*track)->number];
      gboolean has_ops = own->ops != NULL;
      guint32 event = 0;

      if (own->own_clock == NULL || (is_of_op && !has_ops))
        continue;

      while (trc_event_start (own->own_clock, event) == TRC_NO_OWN_TIME)
        event++;
      if (has_ops == is_of_op && trc_event_start (*track, event) >= first_ps)
        continue;

      is_of_op = has_ops;
      first_ps = trc_event_start (*track, event);
      shift_ps = first_ps - trc_event_start (own->own_clock, event);
    }

  return shift_ps;
}

static gboolean
settle_track (const TrcTrackFacts *facts,
              gint64 shift_ps,
              GCancellable *cancellable,
              GError **error)
{
  TrcTrack *timed = facts->own_clock;

  for (guint32 i = 0; i < timed->n_events; i++)
    {
      gint64 start_ps = trc_event_start (facts->track, i);
      gint64 duration_ps = trc_event_duration (facts->track, i);

      if (trc_event_start (timed, i) != TRC_NO_OWN_TIME)
        {
          start_ps = trc_add (trc_event_start (timed, i), shift_ps);
          duration_ps = trc_event_duration (timed, i);
          trc_clamp_span (&start_ps, &duration_ps);
        }
      trc_track_set (timed, i, start_ps, duration_ps, timed->stored.tags[i]);
    }

  if (!trc_track_sort (timed, cancellable, error))
    return FALSE;

  return trc_lanes_build (timed, cancellable, error);
}

gboolean
trc_facts_settle_own_clocks (TrcFacts *facts, GCancellable *cancellable, GError **error)
{
  TRC_VEC_FOREACH (device, &facts->store->devices)
    {
      gint64 shift_ps = find_shift (facts, *device);

      TRC_VEC_FOREACH (track, &(*device)->tracks)
        {
          const TrcTrackFacts *own = &facts->tracks[(*track)->number];

          if (own->own_clock != NULL && !settle_track (own, shift_ps, cancellable, error))
            return FALSE;
        }
    }

  return TRUE;
}
