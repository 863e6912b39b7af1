/* SPDX-License-Identifier: MIT */

/* Puts events on the clock of their device, where they carry its times. */

#include "trc-facts-private.h"

#include "trc-lanes.h"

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
