/* SPDX-License-Identifier: MIT */

#include "trc-launches.h"

/* The first of the steps from `step` to `end` that starts after a time. */
static const TrcStep *
skip_started (const TrcStep *step, const TrcStep *end, gint64 time_ps)
{
  while (step < end && step->start_ps <= time_ps)
    {
      const TrcStep *middle = step + (end - step) / 2;

      if (middle->start_ps <= time_ps)
        step = middle + 1;
      else
        end = middle;
    }
  return step;
}

static gboolean
add_chunk (TrcSortItems *pending, const TrcChunk *chunk, const TrcStep *steps, gsize n_steps)
{
  const TrcStep *next = steps;

  if (!trc_vec_reserve (pending, pending->len + chunk->launches.len))
    return FALSE;
  TRC_VEC_FOREACH (launch, &chunk->launches)
    {
      gint64 time_ps = trc_event_start (chunk->track, launch->value);
      gboolean is_inside;

      next = skip_started (next, steps + n_steps, time_ps);
      is_inside = next > steps && time_ps <= next[-1].end_ps;
      pending->data[pending->len++] =
          (TrcSortItem){ launch->key, is_inside ? (guint64) (next - 1 - steps) : TRC_NONE };
    }
  return TRUE;
}

/* Moves the pending launches with ids up to `last_id` into the runs. */
static gboolean
settle (TrcSortItems *runs,
        TrcSortItems *pending,
        guint64 last_id,
        GCancellable *cancellable,
        GError **error)
{
  gsize n_left = 0;

  if (!trc_sort (pending->data, pending->len, cancellable, error))
    return FALSE;
  TRC_VEC_FOREACH (item, pending)
    {
      if (item->key > last_id)
        pending->data[n_left++] = *item;
      else if (runs->len >= 2 && runs->data[runs->len - 2].value == item->value &&
               trc_vec_last (runs).value == item->value)
        trc_vec_last (runs) = *item;
      else if (!trc_vec_push (runs, *item))
        return trc_fail_memory (error);
    }
  pending->len = n_left;
  return TRUE;
}

/* The host's chunks that launch work, by their lowest ids. */
static gboolean
order_chunks (TrcSortItems *order, const TrcStage *stage, const TrcHost *host, GError **error)
{
  TRC_VEC_FOREACH (chunk, &stage->scan->chunks)
    {
      TrcSortItem item = { G_MAXUINT64, (guint64) (chunk - stage->scan->chunks.data) };

      if (chunk->launches.len == 0 || chunk->track->device->host != host ||
          trc_device_is_accelerator (chunk->track->device))
        continue;
      TRC_VEC_FOREACH (launch, &chunk->launches)
        item.key = MIN (item.key, launch->key);
      if (!trc_vec_push (order, item))
        return trc_fail_memory (error);
    }
  return trc_sort (order->data, order->len, stage->cancellable, error);
}

/* Ids below those of every chunk to come are settled on the way, so few are held at once. Waiting
 * for the rest to double keeps the time linear when ids come in no order. */
gboolean
trc_launches_list (TrcLaunches *launches,
                   const TrcStage *stage,
                   const TrcHost *host,
                   GError **error)
{
  gsize first, end = trc_analysis_find_steps (stage->analysis, host, &first), n_left = 0;
  trc_autovec TrcSortItems order = { 0 };
  trc_autovec TrcSortItems pending = { 0 };

  launches->host = host;
  launches->steps.len = 0;
  if (first == end)
    return TRUE;
  if (!order_chunks (&order, stage, host, error))
    return FALSE;

  TRC_VEC_FOREACH (item, &order)
    {
      if (pending.len > 2 * n_left)
        {
          if (!settle (&launches->steps, &pending, item->key, stage->cancellable, error))
            return FALSE;
          n_left = pending.len;
        }
      if (!add_chunk (&pending, &stage->scan->chunks.data[item->value],
                      stage->analysis->steps.data + first, end - first))
        return trc_fail_memory (error);
    }
  return settle (&launches->steps, &pending, G_MAXUINT64, stage->cancellable, error);
}

void
trc_launches_clear (TrcLaunches *launches)
{
  trc_vec_clear (&launches->steps);
}

guint32
trc_launches_find_step (const TrcLaunches *launches, guint64 id, gsize *place)
{
  const TrcSortItems *steps = &launches->steps;
  const TrcSortItem *item;

  if (*place == 0 || *place >= steps->len || id <= steps->data[*place - 1].key ||
      id > steps->data[*place].key)
    *place = trc_sort_search (steps->data, steps->len, id);
  if (*place == steps->len)
    return TRC_NONE;

  item = &steps->data[*place];
  return item->key == id || (*place > 0 && item[-1].value == item->value) ? (guint32) item->value
                                                                          : TRC_NONE;
}
