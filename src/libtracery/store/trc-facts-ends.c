/* SPDX-License-Identifier: MIT */

/* Finds the ends of ops that were handed to a thread pool, and so outlive their events. */

#include "trc-facts-private.h"

#include "base/trc-search.h"

/* How many events to look through for one op. */
#define MAX_LOOK 1024

/* Keys stay within a host, so each host's are mixed apart. */
static guint64
get_key (const TrcChunk *chunk, const TrcSortItem *item)
{
  return item->key + trc_mix (chunk->facts.track->device->host->number);
}

typedef struct
{
  guint64 key;
  gint64 time_ps;
  TrcEventRef event;
} OpEnd;

typedef TRC_VEC (OpEnd) OpEnds;

static int
compare_op_ends (const void *a, const void *b)
{
  const OpEnd *first = a;
  const OpEnd *second = b;

  if (first->key != second->key)
    return TRC_COMPARE (first->key, second->key);

  return TRC_COMPARE (first->time_ps, second->time_ps);
}

static gboolean
list_op_ends (const TrcChunks *chunks, OpEnds *ends, GError **error)
{
  TRC_VEC_FOREACH (chunk, chunks)
    TRC_VEC_FOREACH (item, &chunk->op_ends)
      {
        TrcEventRef event = { .track = chunk->facts.track, .index = (guint32) item->value };
        OpEnd end = { .key = get_key (chunk, item),
                      .time_ps = trc_event_start (event.track, event.index),
                      .event = event };

        if (!trc_vec_push (ends, end))
          return trc_fail_memory (error);
      }

  trc_vec_sort (ends, compare_op_ends);
  return TRUE;
}

static guint64
get_device_key (const TrcOp *op)
{
  return trc_pair (op->device->number, (guint32) op->ordinal);
}

/* The thread that finishes an op goes on with the ops that waited for it, and marks the end only
 * after those. So the op is done when the first of its device begins within that task. */
static gint64
find_true_end (const TrcFacts *facts, const TrcOp *op, gint64 event_end_ps, const OpEnd *end)
{
  const TrcTrack *track = end->event.track;
  const guint32 *ops = facts->tracks[track->number].ops;
  guint32 mark = end->event.index;
  guint32 first = trc_track_search (track, event_end_ps);

  if (ops == NULL)
    return end->time_ps;

  for (guint32 i = mark; i > first && mark - i < MAX_LOOK; i--)
    if (trc_event_kind (track, i - 1)->roles & TRC_KIND_REGION_START)
      {
        first = i;
        break;
      }

  for (guint32 i = first; i < mark && i - first < MAX_LOOK; i++)
    if (ops[i] != 0 && get_device_key (&facts->ops.data[ops[i]]) == get_device_key (op))
      return trc_event_start (track, i);

  return end->time_ps;
}

static gboolean
lengthen_op (TrcFacts *facts, const TrcTrack *track, guint32 event, guint64 key, const OpEnds *ends)
{
  TrcTrackFacts *own = &facts->tracks[track->number];
  const TrcOp *op = &facts->ops.data[own->ops[event]];
  gint64 event_end_ps = trc_event_end (track, event);
  OpEnd wanted = { .key = key, .time_ps = trc_event_start (track, event) };
  gsize place = TRC_LOWER_BOUND (i, 0, ends->len, compare_op_ends (&ends->data[i], &wanted) < 0);
  TrcLateEnd late = { .event = event };

  /* The body of a loop goes on in ops of its own, which would count twice. */
  if (place == ends->len || ends->data[place].key != key || op->is_wrapper)
    return TRUE;

  late.end_ps = find_true_end (facts, op, event_end_ps, &ends->data[place]);
  if (late.end_ps <= event_end_ps)
    return TRUE;

  own->longest_delay_ps = MAX (own->longest_delay_ps, late.end_ps - event_end_ps);
  return trc_vec_push (&own->late_ends, late);
}

/* Communication of one device, or of one of its virtual devices. */
typedef struct
{
  guint64 device;
  gint64 start_ps;
  gint64 end_ps; /* once sorted, the latest so far */
} Exchange;

typedef TRC_VEC (Exchange) Exchanges;

static int
compare_exchanges (const void *a, const void *b)
{
  const Exchange *first = a;
  const Exchange *second = b;

  if (first->device != second->device)
    return TRC_COMPARE (first->device, second->device);

  return TRC_COMPARE (first->start_ps, second->start_ps);
}

static gboolean
add_exchanges (const TrcFacts *facts, const TrcTrackFacts *own, Exchanges *exchanges)
{
  gsize place = 0;

  for (guint32 i = 0; own->ops != NULL && i < own->track->n_events; i++)
    {
      const TrcOp *op = &facts->ops.data[own->ops[i]];
      Exchange exchange;

      if (op->op_class != TRC_OP_COMMUNICATION)
        continue;

      exchange = (Exchange){
        .device = get_device_key (op),
        .start_ps = trc_event_start (own->track, i),
        .end_ps = trc_track_facts_get_end (own, i, trc_event_end (own->track, i), &place),
      };
      if (!trc_vec_push (exchanges, exchange))
        return FALSE;
    }

  return TRUE;
}

static gboolean
list_exchanges (const TrcFacts *facts, const TrcDevice *device, Exchanges *exchanges)
{
  TRC_VEC_FOREACH (track, &device->tracks)
    if (!add_exchanges (facts, &facts->tracks[(*track)->number], exchanges))
      return FALSE;

  trc_vec_sort (exchanges, compare_exchanges);
  for (gsize i = 1; i < exchanges->len; i++)
    if (exchanges->data[i].device == exchanges->data[i - 1].device)
      exchanges->data[i].end_ps = MAX (exchanges->data[i].end_ps, exchanges->data[i - 1].end_ps);

  return TRUE;
}

/* The pool's threads also sit in collectives, and mark an op's end only afterwards. That wait is
 * not the op's, so it ends where its device begins to communicate. */
static void
shorten_op (const TrcFacts *facts,
            const TrcTrackFacts *own,
            const Exchanges *exchanges,
            TrcLateEnd *late)
{
  const TrcOp *op = &facts->ops.data[own->ops[late->event]];
  const Exchange *all = exchanges->data;
  Exchange now = { .device = get_device_key (op),
                   .start_ps = trc_event_end (own->track, late->event) };
  gsize next = TRC_LOWER_BOUND (i, 0, exchanges->len, compare_exchanges (&all[i], &now) < 0);

  if (op->op_class == TRC_OP_COMMUNICATION)
    return;

  if (next > 0 && all[next - 1].device == now.device && all[next - 1].end_ps > now.start_ps)
    late->end_ps = now.start_ps;
  else if (next < exchanges->len && all[next].device == now.device)
    late->end_ps = MIN (late->end_ps, all[next].start_ps);
}

static gboolean
shorten_ops (TrcFacts *facts, const TrcDevice *device, GError **error)
{
  trc_autovec Exchanges exchanges = { 0 };
  gboolean has_late_ends = FALSE;

  TRC_VEC_FOREACH (track, &device->tracks)
    has_late_ends |= facts->tracks[(*track)->number].late_ends.len > 0;

  if (!has_late_ends)
    return TRUE;
  if (!list_exchanges (facts, device, &exchanges))
    return trc_fail_memory (error);

  TRC_VEC_FOREACH (track, &device->tracks)
    {
      TrcTrackFacts *own = &facts->tracks[(*track)->number];

      TRC_VEC_FOREACH (late, &own->late_ends)
        shorten_op (facts, own, &exchanges, late);
    }

  return TRUE;
}

gboolean
trc_facts_join_op_ends (TrcFacts *facts,
                        const TrcChunks *chunks,
                        GCancellable *cancellable,
                        GError **error)
{
  trc_autovec OpEnds ends = { 0 };

  if (!list_op_ends (chunks, &ends, error) ||
      g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  TRC_VEC_FOREACH (chunk, chunks)
    TRC_VEC_FOREACH (op, &chunk->open_ops)
      if (!lengthen_op (facts, chunk->facts.track, (guint32) op->value, get_key (chunk, op), &ends))
        return trc_fail_memory (error);

  TRC_VEC_FOREACH (device, &facts->store->devices)
    if (!shorten_ops (facts, *device, error))
      return FALSE;

  return TRUE;
}
