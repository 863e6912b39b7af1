/* SPDX-License-Identifier: MIT */

/* What each pixel of a lane shows, against a visit to every event. */

#include "random-track.h"

#include "paint/timeline/trc-sampler.h"
#include "store/trc-lane-tree.h"
#include "store/trc-lanes.h"

#define MAX_WIDTH 400

static const TrackShape shapes[] = {
  { "few", 10, 1000, 1000, 0 },     { "instants", 5000, 50, 0, 0 }, { "even", 20000, 100, 100, 0 },
  { "mixed", 20000, 100, 50, 300 }, { "packed", 20000, 1, 1, 0 },
};

/* Its events overlap so seldom that the second lane is drawn from copies. */
static const TrackShape sparse_shape = { "sparse", 20000, 1000, 10, 0 };

static int
to_pixel (const TrcSampling *view, gint64 time_ps)
{
  gint64 pixel = (time_ps - view->start_ps) * view->width / (view->end_ps - view->start_ps);

  return (int) CLAMP (pixel, 0, view->width - 1);
}

static gboolean
is_hit (const TrcTrack *track, const TrcSampling *view, guint32 event)
{
  return view->hits != NULL && g_str_equal (trc_event_kind (track, event)->name, "rare");
}

/* Events that share a node are placed together, so one may show a few pixels from its place. */
#define SLACK 3

static void
check_pieces (const TrcTrack *track,
              guint32 lane,
              const TrcSampling *view,
              const TrcPiece *pieces,
              gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      const TrcPiece *piece = &pieces[i];
      guint32 event = trc_lane_events (track, lane)[piece->position];

      g_assert_cmpint (piece->start, >=, i > 0 ? piece[-1].end : 0);
      g_assert_cmpint (piece->start, <, piece->end);
      g_assert_cmpint (piece->end, <=, view->width);
      g_assert_cmpuint (piece->kind, ==, trc_event_kind_id (track, event));
      g_assert_cmpint ((piece->weight & TRC_WEIGHT_HIT) != 0, ==, is_hit (track, view, event));
      g_assert_cmpint (piece->start, >=, to_pixel (view, trc_event_start (track, event)) - SLACK);
      g_assert_cmpint (piece->end, <=, to_pixel (view, trc_event_end (track, event)) + 1 + SLACK);
    }
}

static void
check_lane (const TrcTrack *track, guint32 lane, const TrcSampling *view)
{
  g_autofree TrcPiece *pieces = g_new (TrcPiece, view->width);
  gsize count = trc_sample_lane (track, lane, view, pieces);
  const TrcPiece *shown[MAX_WIDTH] = { NULL };

  check_pieces (track, lane, view, pieces, count);
  for (gsize i = 0; i < count; i++)
    for (int x = pieces[i].start; x < pieces[i].end; x++)
      shown[x] = &pieces[i];

  for (guint32 i = 0; i < track->lanes[lane].n_events; i++)
    {
      guint32 event = trc_lane_events (track, lane)[i];
      int left = to_pixel (view, trc_event_start (track, event)),
          right = to_pixel (view, trc_event_end (track, event));
      guint32 heaviest = 0;
      gboolean any = FALSE;

      if (trc_event_end (track, event) <= view->start_ps ||
          trc_event_start (track, event) >= view->end_ps)
        continue;

      /* The inside of an event is its own, and only something heavier may hide it altogether. */
      for (int x = left + SLACK; x < right - SLACK; x++)
        g_assert_true (shown[x] != NULL && shown[x]->position == i);
      for (int x = MAX (0, left - SLACK); x <= MIN (view->width - 1, right + SLACK); x++)
        {
          any |= shown[x] != NULL;
          heaviest = MAX (heaviest, shown[x] != NULL ? shown[x]->weight : 0);
        }
      g_assert_true (any);
      g_assert_cmpuint (heaviest, >=,
                        is_hit (track, view, event)
                            ? TRC_WEIGHT_HIT
                            : trc_weigh (trc_event_duration (track, event)));
    }
}

static void
test_shape (gconstpointer shape)
{
  g_autoptr (TraceryDocument) document = load_random_track (shape);
  g_autoptr (TraceryFilter) filter = g_object_new (TRACERY_TYPE_FILTER, "name", "rare", NULL);
  g_autoptr (TraceryEventSet) rare = tracery_document_find_events (document, filter, NULL, NULL);
  g_autoptr (GRand) rng = g_rand_new_with_seed (1);
  const TrcTrack *track = first_track (document);

  for (guint round = 0; round < 120; round++)
    {
      gint64 span_ps = MAX (1, 2 * track->end_ps >> g_rand_int_range (rng, 0, 14));
      gint64 start_ps = g_rand_int_range (rng, 0, (int) track->end_ps) - span_ps / 2;
      TrcSampling view = { start_ps, start_ps + span_ps, g_rand_int_range (rng, 1, MAX_WIDTH + 1),
                           round % 2 ? &trc_event_set_get_hits (rare)->tracks[0] : NULL };

      for (guint32 lane = 0; lane < track->n_lanes; lane++)
        check_lane (track, lane, &view);
    }
}

static void
test_copies (void)
{
  g_autoptr (TraceryDocument) document = load_random_track (&sparse_shape);

  g_assert_cmpuint (first_track (document)->lanes[1].first_copy, !=, TRC_NONE);
  test_shape (&sparse_shape);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autofree char *path = g_strconcat ("/sampler/", shapes[i].name, NULL);

      g_test_add_data_func (path, &shapes[i], test_shape);
    }
  g_test_add_func ("/sampler/copies", test_copies);
  return g_test_run ();
}
