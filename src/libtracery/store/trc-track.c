/* SPDX-License-Identifier: MIT */

#include "trc-track.h"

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
  g_free (track->quartets);
  g_free (track->copies);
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
