/* SPDX-License-Identifier: MIT */

#include "trc-sweep.h"

#include "store/trc-lanes.h"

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
