/* SPDX-License-Identifier: MIT */

#include "trc-lanes.h"

#include <glib/gi18n-lib.h>

#define SCANNED_LANES 8

/* When each lane falls free. Most events fit one of the first few lanes, which
 * are scanned; the rest are leaves of a tree of minima, so that ten thousand
 * overlapping events do not cost ten thousand steps each. */
typedef struct
{
  gint64 near[SCANNED_LANES];
  gint64 *tree;
  guint32 n_leaves;
  guint32 n_lanes;
} Layout;

static void
layout_clear (Layout *layout)
{
  g_free (layout->tree);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Layout, layout_clear)

static void
layout_init (Layout *layout)
{
  *layout = (Layout){ 0 };
  for (guint i = 0; i < SCANNED_LANES; i++)
    layout->near[i] = G_MININT64;
}

static void
layout_grow (Layout *layout)
{
  gsize n_leaves = MAX (8, 2 * (gsize) layout->n_leaves);
  gint64 *tree = g_new0 (gint64, 2 * n_leaves);

  for (gsize i = 0; i < n_leaves; i++)
    tree[n_leaves + i] = i < layout->n_leaves ? layout->tree[layout->n_leaves + i] : G_MININT64;
  for (gsize i = n_leaves - 1; i > 0; i--)
    tree[i] = MIN (tree[2 * i], tree[2 * i + 1]);
  g_free (layout->tree);
  layout->tree = tree;
  layout->n_leaves = (guint32) n_leaves;
}

static guint32
take_far_lane (Layout *layout, gint64 start_ps, gint64 end_ps)
{
  gsize leaf = 1;

  if (layout->tree == NULL || layout->tree[1] > start_ps)
    layout_grow (layout);
  while (leaf < layout->n_leaves)
    leaf = 2 * leaf + (layout->tree[2 * leaf] > start_ps);

  layout->tree[leaf] = end_ps;
  for (gsize i = leaf / 2; i > 0; i /= 2)
    layout->tree[i] = MIN (layout->tree[2 * i], layout->tree[2 * i + 1]);
  return SCANNED_LANES + (guint32) leaf - layout->n_leaves;
}

/* Events of one track may overlap without nesting (GPU streams, Python calls
 * that outlive an annotation), so depth is the first free lane, not a stack. */
static inline guint32
take_lane (Layout *layout, gint64 start_ps, gint64 end_ps)
{
  guint32 lane = 0;

  while (lane < SCANNED_LANES && layout->near[lane] > start_ps)
    lane++;
  if (lane < SCANNED_LANES)
    layout->near[lane] = end_ps;
  else
    lane = take_far_lane (layout, start_ps, end_ps);
  layout->n_lanes = MAX (layout->n_lanes, lane + 1);
  return lane;
}

/* The number of work lanes is known only at the end, so bookkeeping lanes are
 * noted counting down from the highest value. */
static gboolean
assign_lanes (TrcTrack *track, guint16 *lane_of, GCancellable *cancellable, GError **error)
{
  g_auto (Layout) work = { 0 };
  g_auto (Layout) bookkeeping = { 0 };
  gint64 last_end_ps = TRC_TIME_MIN;

  layout_init (&work);
  layout_init (&bookkeeping);
  for (guint32 i = 0; i < track->n_events; i++)
    {
      gint64 end_ps = trc_track_end (track, i);

      last_end_ps = MAX (last_end_ps, end_ps);
      if (trc_track_kind (track, i)->bookkeeping)
        lane_of[i] =
            (guint16) (TRC_MAX_LANES - take_lane (&bookkeeping, track->start_ps[i], end_ps));
      else
        lane_of[i] = (guint16) take_lane (&work, track->start_ps[i], end_ps);

      if (work.n_lanes + bookkeeping.n_lanes > TRC_MAX_LANES)
        return trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                         _ ("More events overlap on one track than the limit of %u"),
                         TRC_MAX_LANES);
      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
    }
  track->end_ps = last_end_ps;
  track->n_work_lanes = work.n_lanes;
  track->n_lanes = work.n_lanes + bookkeeping.n_lanes;
  return TRUE;
}

TrcLevels
trc_lane_levels (const TrcLane *lane)
{
  TrcLevels levels = { .first = { lane->first_node } };
  guint32 count = lane->n_events;

  for (guint32 group = TRC_LEAF_SIZE; count > (levels.n_levels == 0 ? TRC_LEAF_SIZE : 1);
       group = TRC_FAN_OUT)
    {
      count = (count - 1) / group + 1;
      levels.first[levels.n_levels + 1] = levels.first[levels.n_levels] + count;
      levels.n_levels++;
    }
  return levels;
}

static gboolean
size_lanes (TrcTrack *track, guint16 *lane_of, GError **error)
{
  guint32 n_events = 0;

  if ((track->lanes = trc_new0 (TrcLane, track->n_lanes)) == NULL)
    return trc_fail_memory (error);

  for (guint32 i = 0; i < track->n_events; i++)
    {
      guint32 lane = lane_of[i] < track->n_work_lanes
                         ? lane_of[i]
                         : track->n_work_lanes + TRC_MAX_LANES - lane_of[i];

      lane_of[i] = (guint16) lane;
      track->lanes[lane].n_events++;
    }
  for (guint32 i = 0; i < track->n_lanes; i++)
    {
      TrcLevels levels;

      track->lanes[i].first_event = n_events;
      track->lanes[i].first_node = (guint32) track->n_nodes;
      levels = trc_lane_levels (&track->lanes[i]);
      n_events += track->lanes[i].n_events;
      track->n_nodes = levels.first[levels.n_levels];
    }
  return TRUE;
}

static gboolean
fill_lanes (TrcTrack *track, GCancellable *cancellable, GError **error)
{
  g_autofree guint16 *lane_of = trc_new (guint16, track->n_events);
  g_autofree guint32 *next = NULL;

  if (lane_of == NULL)
    return trc_fail_memory (error);
  if (!assign_lanes (track, lane_of, cancellable, error) || !size_lanes (track, lane_of, error))
    return FALSE;

  next = trc_new (guint32, track->n_lanes);
  track->lane_events = trc_new (guint32, track->n_events);
  if (next == NULL || track->lane_events == NULL)
    return trc_fail_memory (error);

  for (guint32 i = 0; i < track->n_lanes; i++)
    next[i] = track->lanes[i].first_event;
  for (guint32 i = 0; i < track->n_events; i++)
    track->lane_events[next[lane_of[i]]++] = i;
  return TRUE;
}

static TrcNode
summarise_events (const TrcTrack *track, const guint32 *events, guint32 count)
{
  TrcNode node = { .start_ps = track->start_ps[events[0]],
                   .end_ps = trc_track_end (track, events[count - 1]),
                   .longest_ps = -1 };

  for (guint32 i = 0; i < count; i++)
    {
      gint64 duration_ps = track->duration_ps[events[i]];

      node.longest = duration_ps > node.longest_ps ? events[i] : node.longest;
      node.longest_ps = MAX (node.longest_ps, duration_ps);
    }
  node.kind = trc_tag_kind (track->tags[node.longest]);
  return node;
}

static TrcNode
summarise_nodes (const TrcNode *nodes, guint32 count)
{
  TrcNode node = nodes[0];

  for (guint32 i = 1; i < count; i++)
    if (nodes[i].longest_ps > node.longest_ps)
      node = nodes[i];
  node.start_ps = nodes[0].start_ps;
  node.end_ps = nodes[count - 1].end_ps;
  return node;
}

static void
build_tree (TrcTrack *track, guint32 lane)
{
  TrcLevels levels = trc_lane_levels (&track->lanes[lane]);
  const guint32 *events = trc_lane_events (track, lane);
  gsize n_events = track->lanes[lane].n_events;
  TrcNode *node = track->nodes + levels.first[0];

  for (gsize i = 0; levels.n_levels > 0 && i < n_events; i += TRC_LEAF_SIZE)
    *node++ = summarise_events (track, events + i, (guint32) MIN (TRC_LEAF_SIZE, n_events - i));
  for (guint level = 1; level < levels.n_levels; level++)
    for (guint32 i = levels.first[level - 1]; i < levels.first[level]; i += TRC_FAN_OUT)
      *node++ = summarise_nodes (track->nodes + i, MIN (TRC_FAN_OUT, levels.first[level] - i));
}

gboolean
trc_lanes_build (TrcTrack *track, GCancellable *cancellable, GError **error)
{
  if (!fill_lanes (track, cancellable, error))
    return FALSE;
  if ((track->nodes = trc_new (TrcNode, track->n_nodes)) == NULL)
    return trc_fail_memory (error);

  for (guint32 i = 0; i < track->n_lanes; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      build_tree (track, i);
    }
  return TRUE;
}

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

      if (event != TRC_NONE && trc_track_end (track, event) > time_ps)
        first = MIN (first, event);
    }
  return first;
}

guint32
trc_lanes_find_parent (const TrcTrack *track, guint32 event)
{
  guint32 parent = TRC_NONE;

  if (track->tags[event] & TRC_TAG_ASYNC)
    return TRC_NONE;

  /* Of the earlier events that last as long, the latest is the innermost. */
  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    {
      guint32 other = last_before (track, lane, event);

      if (other != TRC_NONE && !(track->tags[other] & TRC_TAG_ASYNC) &&
          track->duration_ps[other] > 0 &&
          trc_track_end (track, other) >= trc_track_end (track, event) &&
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
  if (after == track->lanes[lane].n_events ||
      time_ps - trc_track_end (track, events[after - 1]) < track->start_ps[events[after]] - time_ps)
    return events[after - 1];
  return events[after];
}
