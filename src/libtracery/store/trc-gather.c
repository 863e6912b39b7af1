/* SPDX-License-Identifier: MIT */

#include "trc-gather.h"

#include "trc-sort.h"

#define N_SAMPLES 256
#define SAMPLE_SIZE 16
#define FAR 4096
/* More passes over the file need less memory. */
#define PASSES_PER_WORKER 8

guint32
trc_gather_choose_size (const TrcTrack *track)
{
  guint n_leaps = 0;

  if (track->n_events < N_SAMPLES * SAMPLE_SIZE)
    return 0;
  for (gsize sample = 0; sample < N_SAMPLES; sample++)
    {
      const guint64 *tags = track->tags + sample * track->n_events / N_SAMPLES;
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

gboolean
trc_gather (TrcGathered *gathered,
            const TrcTrack *track,
            guint32 first,
            guint32 end,
            GCancellable *cancellable,
            GError **error)
{
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (track->device->host->source);
  g_autofree TrcSortItem *order = trc_new (TrcSortItem, end - first);
  trc_autovec TRC_VEC (guint8) copies = { 0 };
  g_autoptr (GBytes) bytes = NULL;
  gsize count = 0;

  if (order == NULL || (gathered->tags = trc_new (guint64, end - first)) == NULL)
    return trc_fail_memory (error);
  for (guint32 i = 0; i < end - first; i++)
    {
      gathered->tags[i] = track->tags[first + i];
      if (trc_tag_offset (gathered->tags[i]) != TRC_NO_ARGS)
        order[count++] = (TrcSortItem){ gathered->tags[i], i };
    }
  if (!trc_sort (order, count, cancellable, error))
    return FALSE;

  for (gsize i = 0; i < count; i++)
    {
      const guint8 *record;
      gsize size;

      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
      if ((record = track->device->decoder->load_event (&window, trc_tag_offset (order[i].key),
                                                        &size, error)) == NULL)
        {
          g_prefix_error (error, "%s: ", track->device->host->file_name);
          return FALSE;
        }
      if (!trc_vec_reserve (&copies, copies.len + size))
        return trc_fail_memory (error);
      memcpy (copies.data + copies.len, record, size);
      gathered->tags[order[i].value] = trc_tag (trc_tag_kind (order[i].key), copies.len);
      copies.len += size;
    }

  bytes = g_bytes_new_take (g_steal_pointer (&copies.data), copies.len);
  gathered->copies = trc_source_new_for_bytes (bytes);
  return TRUE;
}

void
trc_gathered_clear (TrcGathered *gathered)
{
  g_clear_pointer (&gathered->copies, trc_source_unref);
  g_clear_pointer (&gathered->tags, g_free);
}
