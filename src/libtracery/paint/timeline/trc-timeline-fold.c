/* SPDX-License-Identifier: MIT */

/* Which lanes a folded track shows. With a Python tracer the first ones hold only the program's
 * outer calls, so it shows those in which other events, such as steps and ops, take most time. */

#include "trc-timeline-private.h"

#include "store/trc-lanes.h"

/* These bound the work for a track of any size. */
#define MAX_WEIGHED_LANES 96
#define MAX_SAMPLES 128

static gboolean
is_source_call (const TrcTrack *track, guint32 event)
{
  return (trc_event_kind (track, event)->roles & TRC_KIND_SOURCE_CALL) != 0;
}

static gboolean
begins_with_source_calls (const TrcTrack *track, guint32 n_lanes)
{
  for (guint32 lane = 0; lane < n_lanes; lane++)
    if (track->lanes[lane].n_events > 0 && is_source_call (track, trc_lane_events (track, lane)[0]))
      return TRUE;

  return FALSE;
}

/* Estimates the time of the events that are no source calls. */
static double
weigh_lane (const TrcTrack *track, guint32 lane)
{
  const guint32 *events = trc_lane_events (track, lane);
  gsize n_events = track->lanes[lane].n_events;
  gsize stride = n_events / MAX_SAMPLES + 1;
  double total_ps = 0;

  for (gsize i = 0; i < n_events; i += stride)
    if (!is_source_call (track, events[i]))
      total_ps += (double) trc_event_duration (track, events[i]);
  return total_ps * (double) stride;
}

void
trc_row_choose_lanes (TrcRow *row)
{
  guint32 n_weighed = MIN (row->track->n_work_lanes, MAX_WEIGHED_LANES);
  gboolean is_chosen[MAX_WEIGHED_LANES] = { FALSE };
  double weights[MAX_WEIGHED_LANES] = { 0 };
  guint32 place = 0;

  if (n_weighed <= TRC_FOLDED_LANES || !begins_with_source_calls (row->track, TRC_FOLDED_LANES))
    return;

  for (guint32 lane = 0; lane < n_weighed; lane++)
    weights[lane] = weigh_lane (row->track, lane);

  for (guint32 i = 0; i < TRC_FOLDED_LANES; i++)
    {
      guint32 best = 0;

      for (guint32 lane = 1; lane < n_weighed; lane++)
        if (weights[lane] > weights[best])
          best = lane;
      is_chosen[best] = TRUE;
      weights[best] = -1;
    }

  for (guint32 lane = 0; lane < n_weighed; lane++)
    if (is_chosen[lane])
      row->chosen_lanes[place++] = (guint8) lane;
  row->has_chosen_lanes = TRUE;
}

guint32
trc_row_get_lane (const TrcRow *row, guint32 place)
{
  return row->has_chosen_lanes ? row->chosen_lanes[place] : place;
}

guint32
trc_row_find_place (const TrcRow *row, guint32 lane)
{
  if (!row->has_chosen_lanes)
    return MIN (lane, row->n_lanes);

  for (guint32 place = 0; place < row->n_lanes; place++)
    if (row->chosen_lanes[place] == lane)
      return place;

  return row->n_lanes;
}
