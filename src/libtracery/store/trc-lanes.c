/* SPDX-License-Identifier: MIT */

#include "trc-lanes.h"

guint32
trc_lane_search (const TrcTrack *track, guint32 lane, guint32 event)
{
  const guint32 *events = trc_lane_events (track, lane);
  guint32 low = 0, high = track->lanes[lane].n_events;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (events[middle] < event)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

guint32
trc_lanes_find_lane (const TrcTrack *track, guint32 event)
{
  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    {
      guint32 position = trc_lane_search (track, lane, event);

      if (position < track->lanes[lane].n_events &&
          trc_lane_events (track, lane)[position] == event)
        return lane;
    }
  g_return_val_if_reached (0);
}

static guint32
last_before (const TrcTrack *track, guint32 lane, guint32 event)
{
  guint32 position = trc_lane_search (track, lane, event);

  return position > 0 ? trc_lane_events (track, lane)[position - 1] : TRC_NONE;
}

guint32
trc_lanes_find_first_alive (const TrcTrack *track, gint64 time_ps)
{
  guint32 later = trc_track_search (track, time_ps);
  guint32 first = later;

  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    {
      guint32 event = last_before (track, lane, later);

      if (event != TRC_NONE && trc_event_end (track, event) > time_ps)
        first = MIN (first, event);
    }
  return first;
}

guint32
trc_lanes_find_parent (const TrcTrack *track, guint32 event)
{
  guint32 parent = TRC_NONE;

  if (trc_event_is_async (track, event))
    return TRC_NONE;

  /* Of the earlier events that last as long, the latest is the innermost. */
  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    {
      guint32 other = last_before (track, lane, event);

      if (other != TRC_NONE && !trc_event_is_async (track, other) &&
          trc_event_duration (track, other) > 0 &&
          trc_event_end (track, other) >= trc_event_end (track, event) &&
          (parent == TRC_NONE || other > parent))
        parent = other;
    }
  return parent;
}

guint32
trc_lanes_find_nearest (const TrcTrack *track, guint32 lane, gint64 time_ps)
{
  const guint32 *events = trc_lane_events (track, lane);
  guint32 after = trc_lane_search (track, lane, trc_track_search (track, time_ps));

  if (after == 0)
    return events[0];
  if (after == track->lanes[lane].n_events || time_ps - trc_event_end (track, events[after - 1]) <
                                                  trc_event_start (track, events[after]) - time_ps)
    return events[after - 1];
  return events[after];
}

static int
compare_ids (const void *a, const void *b)
{
  return TRC_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

gboolean
trc_collect_alive (const TrcTrack *track, guint32 before, gint64 time_ps, TrcIds *events)
{
  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    {
      guint32 position = trc_lane_search (track, lane, before);
      guint32 event = position > 0 ? trc_lane_events (track, lane)[position - 1] : TRC_NONE;

      if (event != TRC_NONE && trc_event_end (track, event) > time_ps &&
          !trc_vec_push (events, event))
        return FALSE;
    }
  if (events->len > 1)
    qsort (events->data, events->len, sizeof *events->data, compare_ids);
  return TRUE;
}

gboolean
trc_collect_ancestors (TrcEventRef event, TrcIds *ancestors)
{
  return trc_collect_alive (event.track, event.index, trc_event_end (event.track, event.index) - 1,
                            ancestors);
}
