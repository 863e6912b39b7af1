/* SPDX-License-Identifier: MIT */

/* The layout of a track into lanes, against brute force. */

#include "random-track.h"

#include "store/trc-lane-tree.h"
#include "store/trc-lanes.h"
#include "store/trc-reach.h"

static const TrackShape shapes[] = {
  { "single", 1, 5, 5, 0 },
  { "instants", 500, 1, 0, 0 },
  { "ties", 2000, 1, 3, 0 },
  { "sparse", 3000, 100, 20, 0 },
  { "deep", 3000, 2, 600, 0 },
  /* These are large enough to be laid out in parts, side by side. */
  { "long-flat", 400000, 100, 60, 0 },
  { "long-nested", 400000, 100, 300, 2000 },
  { "long-crowded", 400000, 4, 200, 0 },
  { "long-overhung", 400000, 2, 1000, 20000 },
};

/* `last` has the last event of each lane. */
static guint32
take_lane (GArray *last, const TrcTrack *track, guint32 event)
{
  gint64 start_ps = trc_event_start (track, event);
  guint32 lane = 0;

  for (guint32 i = 0; i < last->len && !trc_event_is_async (track, event); i++)
    {
      guint32 other = g_array_index (last, guint32, i);

      if (trc_event_end (track, other) >= trc_event_end (track, event) &&
          trc_event_end (track, other) > start_ps && !trc_event_is_async (track, other))
        lane = i + 1;
    }
  while (lane < last->len && trc_event_end (track, g_array_index (last, guint32, lane)) > start_ps)
    lane++;
  g_array_set_size (last, MAX (last->len, lane + 1));
  g_array_index (last, guint32, lane) = event;
  return lane;
}

static void
check_lanes (const TrcTrack *track)
{
  g_autoptr (GArray) work = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) bookkeeping = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *seen = g_new0 (guint32, track->n_lanes);
  gint64 last_end_ps = 0;

  for (guint32 i = 0; i < track->n_events; i++)
    {
      gboolean apart = g_str_equal (trc_event_kind (track, i)->name, "MemoryAllocation");
      guint32 lane =
          (apart ? track->n_work_lanes : 0) + take_lane (apart ? bookkeeping : work, track, i);

      g_assert_cmpuint (lane, <, track->n_lanes);
      g_assert_cmpuint (trc_lane_events (track, lane)[seen[lane]++], ==, i);
      last_end_ps = MAX (last_end_ps, trc_event_end (track, i));
    }
  g_assert_cmpuint (track->n_work_lanes, ==, work->len);
  g_assert_cmpuint (track->n_lanes, ==, work->len + bookkeeping->len);
  g_assert_cmpint (track->end_ps, ==, last_end_ps);
  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    g_assert_cmpuint (track->lanes[lane].n_events, ==, seen[lane]);
}

/* Durations that agree to one part in 32,768 count as equal. */
static void
check_longest (const TrcTrack *track,
               const guint32 *events,
               gsize count,
               gsize longest,
               guint32 kind,
               guint32 weight)
{
  gint64 longest_ps;

  g_assert_cmpuint (longest, <, count);
  longest_ps = trc_event_duration (track, events[longest]);
  for (gsize i = 0; i < count; i++)
    g_assert_cmpint (trc_event_duration (track, events[i]), <=, longest_ps + longest_ps / 32768);
  g_assert_cmpuint (weight, ==, trc_weigh (longest_ps));
  g_assert_cmpuint (kind, ==, trc_event_kind_id (track, events[longest]));
}

static void
check_tree (const TrcTrack *track, guint32 lane)
{
  TrcLevels levels = trc_lane_levels (&track->lanes[lane]);
  const guint32 *events = trc_lane_events (track, lane);
  gsize n_events = track->lanes[lane].n_events, span = TRC_LEAF_SIZE;

  for (guint level = 0; level < levels.n_levels; level++, span *= TRC_FAN_OUT)
    for (gsize first = 0; first < n_events; first += span)
      {
        const TrcNode *node = &track->nodes[levels.first[level] + first / span];
        gsize count = MIN (span, n_events - first);

        check_longest (track, events + first, count, node->longest - first, node->kind,
                       node->weight);
        g_assert_cmpint (node->start_ps, ==, trc_event_start (track, events[first]));
        g_assert_cmpint (node->end_ps, ==, trc_event_end (track, events[first + count - 1]));
      }

  for (gsize first = 0; levels.n_levels > 0 && first < n_events; first += TRC_QUARTET_SIZE)
    {
      const TrcNode *leaf = &track->nodes[levels.first[0] + first / TRC_LEAF_SIZE];
      TrcQuartet quartet =
          track->quartets[track->lanes[lane].first_quartet + first / TRC_QUARTET_SIZE];
      gsize count = MIN (TRC_QUARTET_SIZE, n_events - first);
      gint64 tick_ps = 1;

      while ((leaf->end_ps - leaf->start_ps) / tick_ps > 255)
        tick_ps *= 2;
      check_longest (track, events + first, count, quartet.longest, quartet.kind, quartet.weight);
      g_assert_cmpint (quartet.start, ==,
                       (trc_event_start (track, events[first]) - leaf->start_ps) / tick_ps);
      g_assert_cmpint (quartet.end, ==,
                       (trc_event_end (track, events[first + count - 1]) - leaf->start_ps) /
                           tick_ps);
    }
}

static void
check_copies (const TrcTrack *track, guint32 lane)
{
  guint32 first_copy = track->lanes[lane].first_copy;

  for (guint32 i = 0; first_copy != TRC_NONE && i < track->lanes[lane].n_events; i++)
    {
      const TrcNode *copy = &track->copies[first_copy + i];
      const guint32 *event = trc_lane_events (track, lane) + i;

      check_longest (track, event, 1, copy->longest - i, copy->kind, copy->weight);
      g_assert_cmpint (copy->start_ps, ==, trc_event_start (track, *event));
      g_assert_cmpint (copy->end_ps, ==, trc_event_end (track, *event));
    }
}

static guint32
find_parent (const TrcTrack *track, guint32 event)
{
  for (guint32 other = event; other-- > 0 && !(trc_event_is_async (track, event));)
    if (!trc_event_is_async (track, other) && trc_event_duration (track, other) > 0 &&
        trc_event_end (track, other) >= trc_event_end (track, event))
      return other;
  return TRC_NONE;
}

static void
check_ancestors (const TrcTrack *track, guint32 event)
{
  trc_autovec TrcIds ancestors = { 0 };
  gsize count = 0;

  g_assert_true (
      trc_collect_ancestors ((TrcEventRef){ .track = track, .index = event }, &ancestors));
  for (guint32 other = 0; other < event; other++)
    if (trc_event_end (track, other) >= trc_event_end (track, event))
      {
        g_assert_cmpuint (count, <, ancestors.len);
        g_assert_cmpuint (ancestors.data[count++], ==, other);
      }
  g_assert_cmpuint (ancestors.len, ==, count);
}

static guint32
find_first_alive (const TrcTrack *track, gint64 time_ps)
{
  guint32 event = 0;

  while (event < track->n_events && trc_event_start (track, event) < time_ps &&
         trc_event_end (track, event) <= time_ps)
    event++;
  return event;
}

static void
test_shape (gconstpointer shape)
{
  g_autoptr (TraceryDocument) document = load_random_track (shape);
  const TrcTrack *track = first_track (document);

  check_lanes (track);
  if (g_str_equal (((const TrackShape *) shape)->name, "deep"))
    g_assert_true (trc_track_has_reach (track));
  for (guint32 lane = 0; lane < track->n_lanes; lane++)
    {
      check_tree (track, lane);
      check_copies (track, lane);
    }

  for (guint32 i = 0; i<track->n_events; i += track->n_events> 10000 ? 9973 : 1)
    {
      guint32 lane = trc_lanes_find_lane (track, i);

      g_assert_cmpuint (trc_lane_events (track, lane)[trc_lane_search (track, lane, i)], ==, i);
      g_assert_cmpuint (trc_lanes_find_first_alive (track, trc_event_start (track, i)), ==,
                        find_first_alive (track, trc_event_start (track, i)));
      /* Which side an instant on a boundary belongs to is left open. */
      if (trc_event_duration (track, i) == 0)
        continue;
      g_assert_cmpuint (trc_lanes_find_parent (track, i), ==, find_parent (track, i));
      check_ancestors (track, i);
    }
}

/* An annotation begins inside the call that makes it, so the lane above it soon falls free. */
static void
test_parent_above_children (void)
{
  static const guint32 lanes[] = { 0, 1, 2, 3, 0, 2, 0 };
  g_autoptr (TestXSpace) space = test_xspace_new ();
  g_autoptr (TraceryDocument) document = NULL;

  test_xspace_plane (space, "/host:CPU");
  test_xspace_line (space, "python", 0);
  test_xspace_event (space, "__init__", 0, 12);
  test_xspace_event (space, "train", 10, 90);
  test_xspace_event (space, "load_batch", 20, 30);
  test_xspace_event (space, "decode", 21, 20);
  test_xspace_event (space, "prefetch", 55, 30);
  test_xspace_stat_int (space, "_a", 1);
  test_xspace_event (space, "train_step", 60, 10);
  test_xspace_event (space, "__exit__", 95, 10);
  document = test_xspace_load (space);

  for (guint32 i = 0; i < G_N_ELEMENTS (lanes); i++)
    g_assert_cmpuint (trc_lanes_find_lane (first_track (document), i), ==, lanes[i]);
}

/* 100 steps each hold a pass of 200 ops. One in 128 of those 20,200 events makes room for 157
 * copies: enough for the steps, but not for the passes as well. */
static void
test_copies (void)
{
  g_autoptr (TestXSpace) space = test_xspace_new ();
  g_autoptr (TraceryDocument) document = NULL;
  const TrcTrack *track;

  test_xspace_plane (space, "/host:CPU");
  test_xspace_line (space, "main", 0);
  for (gint64 step_ps = 0; step_ps < 100000; step_ps += 1000)
    {
      test_xspace_event (space, "step", step_ps, 900);
      test_xspace_event (space, "pass", step_ps + 10, 880);
      for (gint64 op_ps = 20; op_ps < 820; op_ps += 4)
        test_xspace_event (space, "op", step_ps + op_ps, 3);
    }
  document = test_xspace_load (space);
  track = first_track (document);

  g_assert_cmpuint (track->n_lanes, ==, 3);
  g_assert_cmpuint (track->lanes[0].first_copy, ==, 0);
  g_assert_cmpuint (track->lanes[1].first_copy, ==, TRC_NONE);
  g_assert_cmpuint (track->lanes[2].first_copy, ==, TRC_NONE);
  g_assert_cmpint (track->copies[99].start_ps - track->copies[0].start_ps, ==, 99000);
  check_copies (track, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autofree char *path = g_strconcat ("/lanes/", shapes[i].name, NULL);

      g_test_add_data_func (path, &shapes[i], test_shape);
    }
  g_test_add_func ("/lanes/parent-above-children", test_parent_above_children);
  g_test_add_func ("/lanes/copies", test_copies);
  return g_test_run ();
}
