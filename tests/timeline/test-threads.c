/* SPDX-License-Identifier: MIT */

/* Work that is spread over every core. */

#include "random-track.h"

#include "base/trc-job.h"
#include "test-util.h"

#define N_ITEMS 50

typedef struct
{
  int n_calls[N_ITEMS];
  int in_use[64];
  gboolean nested;
} Tally;

static void run_tally (gboolean nested);

static gboolean
count_call (gsize index, guint worker, gpointer data, GError **error)
{
  Tally *tally = data;

  g_assert_cmpuint (worker, <, trc_count_workers ());
  g_assert_cmpint (g_atomic_int_add (&tally->in_use[worker], 1), ==, 0);
  tally->n_calls[index]++;
  if (tally->nested)
    run_tally (FALSE);
  g_atomic_int_add (&tally->in_use[worker], -1);
  return TRUE;
}

static void
run_tally (gboolean nested)
{
  Tally tally = { .nested = nested };

  g_assert_true (trc_parallel (N_ITEMS, count_call, &tally, NULL, NULL));
  for (guint i = 0; i < N_ITEMS; i++)
    g_assert_cmpint (tally.n_calls[i], ==, 1);
}

static void
test_nested_work (void)
{
  run_tally (TRUE);
}

static gboolean
fail_late (gsize index, guint worker, gpointer data, GError **error)
{
  return index < 10 || trc_fail (error, G_IO_ERROR_BUSY, "late");
}

static void
test_first_error_ends_the_work (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (trc_parallel (G_MAXINT, fail_late, NULL, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_BUSY);
}

static void
test_search_in_parts (void)
{
  g_autoptr (TraceryDocument) document =
      load_random_track (&(TrackShape){ "long", 400000, 100, 300, 0 });
  const TrcTrack *track = first_track (document);

  for (gint64 margin_ps = 0; margin_ps < track->end_ps / 2; margin_ps += track->end_ps / 11)
    {
      gint64 end_ps = track->end_ps - margin_ps;
      g_autoptr (TraceryFilter) filter = g_object_new (TRACERY_TYPE_FILTER, "name", "common",
                                                       "start", margin_ps, "end", end_ps, NULL);
      g_autoptr (TraceryEventSet) found =
          tracery_document_find_events (document, filter, NULL, NULL);

      for (guint32 i = 0; i < track->n_events; i++)
        g_assert_cmpint (
            trc_track_hits_has (trc_event_set_get_hits (found)->tracks, i), ==,
            g_str_equal (trc_event_kind (track, i)->name, "common") &&
                trc_event_start (track, i) < end_ps &&
                (trc_event_end (track, i) > margin_ps || trc_event_start (track, i) >= margin_ps));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/threads/nested-work", test_nested_work);
  g_test_add_func ("/threads/first-error-ends-the-work", test_first_error_ends_the_work);
  g_test_add_func ("/threads/search-in-parts", test_search_in_parts);
  return g_test_run ();
}
