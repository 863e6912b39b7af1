/* SPDX-License-Identifier: MIT */

#include "trc-track.h"

#include "trc-sort.h"

#include <glib/gi18n-lib.h>

void
trc_track_free (TrcTrack *track)
{
  g_free (track->start_ps);
  g_free (track->duration_ps);
  g_free (track->tags);
  g_free (track->lanes);
  g_free (track->lane_events);
  g_free (track->nodes);
  trc_vec_clear (&track->aggregates);
  g_free (track);
}

static gboolean
check_size (guint64 n_events, GError **error)
{
  return n_events <= TRC_MAX_TRACK_EVENTS ||
         trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("A track has more than the limit of %u events"), TRC_MAX_TRACK_EVENTS);
}

/* Makes room in the columns; the caller fills them and sets `n_events`. */
gboolean
trc_track_allocate (TrcTrack *track, guint64 n_events, GError **error)
{
  if (!check_size (n_events, error))
    return FALSE;

  track->start_ps = trc_new (gint64, n_events);
  track->duration_ps = trc_new (gint64, n_events);
  track->tags = trc_new (guint64, n_events);
  return (track->start_ps != NULL && track->duration_ps != NULL && track->tags != NULL) ||
         trc_fail_memory (error);
}

static gboolean
resize (TrcTrack *track, gsize capacity)
{
  gpointer columns[] = { &track->start_ps, &track->duration_ps, &track->tags };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (!trc_resize (columns[i], capacity, sizeof (gint64)))
      return FALSE;
  return TRUE;
}

gboolean
trc_track_grow (TrcTrack *track, gsize *capacity, GError **error)
{
  if (!check_size (*capacity + 1, error))
    return FALSE;

  *capacity = MIN (*capacity + *capacity / 2 + 8, TRC_MAX_TRACK_EVENTS);
  return resize (track, *capacity) || trc_fail_memory (error);
}

void
trc_track_trim (TrcTrack *track)
{
  resize (track, track->n_events);
}

static gboolean
is_sorted (const TrcTrack *track)
{
  for (guint32 i = 1; i < track->n_events; i++)
    if (G_UNLIKELY (track->start_ps[i - 1] >= track->start_ps[i]) &&
        (track->start_ps[i - 1] > track->start_ps[i] ||
         track->duration_ps[i - 1] < track->duration_ps[i]))
      return FALSE;
  return TRUE;
}

gboolean
trc_track_sort (TrcTrack *track, GCancellable *cancellable, GError **error)
{
  g_autofree TrcSortItem *order = NULL;
  guint32 count = track->n_events;

  if (is_sorted (track))
    return TRUE;
  if ((order = trc_new (TrcSortItem, count)) == NULL)
    return trc_fail_memory (error);

  for (guint32 i = 0; i < count; i++)
    order[i] = (TrcSortItem){ trc_sort_key (track->start_ps[i]), i };
  if (!trc_sort (order, count, cancellable, error))
    return FALSE;

  /* Once a start is stored, its key is free to order the ties, longest first. */
  for (guint32 i = 0; i < count; i++)
    {
      track->start_ps[i] = trc_sort_key_value (order[i].key);
      order[i].key = ~(guint64) track->duration_ps[order[i].value];
      order[i].value = track->tags[order[i].value];
    }
  for (guint32 first = 0, i = 1; i <= count; i++)
    {
      if (i < count && track->start_ps[i] == track->start_ps[first])
        continue;
      if (i - first > 1 && !trc_sort (order + first, i - first, cancellable, error))
        return FALSE;
      first = i;
    }
  for (guint32 i = 0; i < count; i++)
    {
      track->duration_ps[i] = (gint64) ~order[i].key;
      track->tags[i] = order[i].value;
    }
  return TRUE;
}

guint32
trc_track_search (const TrcTrack *track, gint64 time_ps)
{
  guint32 low = 0, high = track->n_events;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (track->start_ps[middle] < time_ps)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
