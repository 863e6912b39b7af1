/* SPDX-License-Identifier: MIT */

#include "trc-gather.h"

#define N_SAMPLES 256
#define SAMPLE_SIZE 16
#define FAR 4096
#define FETCH_AHEAD 8
/* More passes over the file need less memory. */
#define PASSES_PER_WORKER 8

guint32
trc_gather_choose_size (const TrcTrack *track)
{
  guint n_leaps = 0;

  if (track->n_events < N_SAMPLES * SAMPLE_SIZE || track->device->decoder->load_event == NULL)
    return 0;
  for (gsize sample = 0; sample < N_SAMPLES; sample++)
    {
      const guint64 *tags = track->stored.tags + sample * track->n_events / N_SAMPLES;
      guint64 last = 0;

      for (gsize i = 0; i < SAMPLE_SIZE; i++)
        if (trc_tag_offset (tags[i]) != TRC_NO_ARGS)
          {
            n_leaps += trc_tag_offset (tags[i]) + FAR < last;
            last = trc_tag_offset (tags[i]);
          }
    }
  return n_leaps > N_SAMPLES / 2 ? track->n_events / (PASSES_PER_WORKER * trc_count_workers ()) + 1
                                 : 0;
}

/* Copies the tags, and lists those that have arguments in the order of the file. */
static gboolean
order_tags (TrcGathered *gathered,
            const guint64 *tags,
            gsize count,
            GCancellable *cancellable,
            GError **error)
{
  TrcSortItems *order = &gathered->order;

  if (!trc_vec_reserve (&gathered->tags, count) || !trc_vec_reserve (order, 2 * count))
    return trc_fail_memory (error);
  gathered->tags.len = count;
  order->len = 0;
  for (gsize i = 0; i < count; i++)
    {
      gathered->tags.data[i] = tags[i];
      if (trc_tag_offset (tags[i]) != TRC_NO_ARGS)
        order->data[order->len++] = (TrcSortItem){ tags[i], i };
    }
  return trc_sort_with_scratch (order->data, order->data + count, order->len, cancellable, error);
}

gboolean
trc_gather (TrcGathered *gathered,
            const TrcTrack *track,
            guint32 first,
            guint32 end,
            GCancellable *cancellable,
            GError **error)
{
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (track->device->host->source);
  g_autoptr (GBytes) bytes = NULL;

  g_clear_pointer (&gathered->copies, trc_source_unref);
  gathered->bytes.len = 0;
  if (!order_tags (gathered, track->stored.tags + first, end - first, cancellable, error))
    return FALSE;

  for (gsize i = 0; i < gathered->order.len; i++)
    {
      const TrcSortItem *item = &gathered->order.data[i];
      const guint8 *record;
      gsize size;

      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
      if (gathered->order.len - i > FETCH_AHEAD)
        {
          __builtin_prefetch (&gathered->tags.data[item[FETCH_AHEAD].value], 1);
          trc_window_prefetch (&window, trc_tag_offset (item[FETCH_AHEAD].key));
        }
      if ((record = track->device->decoder->load_event (&window, trc_tag_offset (item->key), &size,
                                                        error)) == NULL)
        {
          g_prefix_error (error, "%s: ", track->device->host->file_name);
          return FALSE;
        }
      if (!trc_vec_reserve (&gathered->bytes, gathered->bytes.len + size))
        return trc_fail_memory (error);
      memcpy (gathered->bytes.data + gathered->bytes.len, record, size);
      gathered->tags.data[item->value] = trc_tag (trc_tag_kind (item->key), gathered->bytes.len);
      gathered->bytes.len += size;
    }

  bytes = g_bytes_new_static (gathered->bytes.data, gathered->bytes.len);
  gathered->copies = trc_source_new_for_bytes (bytes);
  return TRUE;
}

void
trc_gathered_clear (TrcGathered *gathered)
{
  g_clear_pointer (&gathered->copies, trc_source_unref);
  trc_vec_clear (&gathered->tags);
  trc_vec_clear (&gathered->bytes);
  trc_vec_clear (&gathered->order);
}
