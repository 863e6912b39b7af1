/* SPDX-License-Identifier: MIT */

#include "trc-reach.h"

#include "trc-lane-tree.h"
#include "trc-lanes.h"

static TrcLevels
get_levels (const TrcTrack *track)
{
  TrcLane all = { .n_events = track->n_events, .first_node = (guint32) track->n_nodes };

  return trc_lane_levels (&all);
}

gsize
trc_reach_count_nodes (const TrcTrack *track)
{
  TrcLevels levels = get_levels (track);

  return trc_track_has_reach (track) ? levels.first[levels.n_levels] - levels.first[0] : 0;
}

static void
extend (TrcNode *node, gboolean is_first, gint64 end_ps)
{
  if (is_first || end_ps > node->end_ps)
    node->end_ps = end_ps;
}

gboolean
trc_reach_build (const TrcTrack *track, GCancellable *cancellable, GError **error)
{
  TrcLevels levels = get_levels (track);
  TrcNode *nodes = track->nodes;

  if (!trc_track_has_reach (track))
    return TRUE;

  for (guint32 i = 0; i < track->n_events; i++)
    {
      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
      extend (&nodes[levels.first[0] + i / TRC_LEAF_SIZE], i % TRC_LEAF_SIZE == 0,
              trc_event_end (track, i));
    }
  for (guint level = 1; level < levels.n_levels; level++)
    for (guint32 i = 0; i < levels.first[level] - levels.first[level - 1]; i++)
      extend (&nodes[levels.first[level] + i / TRC_FAN_OUT], i % TRC_FAN_OUT == 0,
              nodes[levels.first[level - 1] + i].end_ps);
  return TRUE;
}

/* How many leaves there are up to the last of the first `count` that reaches past a time. */
static guint32
trim_leaves (const TrcTrack *track, guint32 count, gint64 time_ps)
{
  TrcLevels levels = get_levels (track);
  const TrcNode *nodes = track->nodes;
  guint level = 0;

  while (count > 0 && nodes[levels.first[level] + count - 1].end_ps <= time_ps)
    {
      count--;
      if (count > 0 && count % TRC_FAN_OUT == 0)
        {
          count /= TRC_FAN_OUT;
          level++;
        }
    }
  while (count > 0 && level > 0)
    {
      count *= TRC_FAN_OUT;
      level--;
      while (nodes[levels.first[level] + count - 1].end_ps <= time_ps)
        count--;
    }
  return count;
}

guint32
trc_reach_find_last (const TrcTrack *track, guint32 before, gint64 time_ps)
{
  for (; before > 0; before--)
    {
      if (before % TRC_LEAF_SIZE == 0)
        before = trim_leaves (track, before / TRC_LEAF_SIZE, time_ps) * TRC_LEAF_SIZE;
      if (before == 0)
        break;
      if (trc_event_end (track, before - 1) > time_ps)
        return before - 1;
    }
  return TRC_NONE;
}
