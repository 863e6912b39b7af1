/* SPDX-License-Identifier: MIT */

/* Work on every core, and one document asked from several threads at once. */

#include "random-track.h"

#include "base/trc-job.h"
#include "test-util.h"

#define N_ITEMS 50
#define N_ASKERS 3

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

/* Gives the answers as text. */
static gpointer
ask_everything (gpointer document)
{
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (TraceryAnalysis) analysis = tracery_analysis_new (document, NULL, NULL);
  g_autoptr (TraceryTable) steps = tracery_analysis_list_steps (analysis, NULL, NULL);

  g_assert_true (tracery_table_write_csv (steps, out, NULL, NULL));
  for (TraceryGrouping by = TRACERY_GROUPING_NAME; by <= TRACERY_GROUPING_CATEGORY; by++)
    {
      g_autoptr (TraceryTable) totals =
          tracery_document_compute_totals (document, by, NULL, NULL, NULL);

      g_assert_true (tracery_table_write_csv (totals, out, NULL, NULL));
    }
  for (guint64 id = 0; id < tracery_document_get_n_events (document); id += 41)
    {
      g_autoptr (TraceryEvent) event = tracery_document_get_event (document, id);
      g_autoptr (TraceryStack) stack = tracery_event_get_stack (event, NULL);

      g_output_stream_printf (out, NULL, NULL, NULL, "%u ",
                              stack != NULL ? g_list_model_get_n_items (G_LIST_MODEL (stack)) : 0);
    }
  g_output_stream_close (out, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (out));
}

static void
test_answers_do_not_depend_on_company (void)
{
  g_autofree char *path = test_data_path ("timeline/jax-train.xplane.pb.zst");
  g_autoptr (TraceryDocument) alone = test_load_path (path);
  g_autoptr (TraceryDocument) shared = test_load_path (path);
  g_autoptr (GBytes) wanted = ask_everything (alone);
  GThread *threads[N_ASKERS];

  g_assert_cmpuint (g_bytes_get_size (wanted), >, 1000);
  for (guint i = 0; i < N_ASKERS; i++)
    threads[i] = g_thread_new ("asker", ask_everything, shared);
  for (guint i = 0; i < N_ASKERS; i++)
    {
      g_autoptr (GBytes) found = g_thread_join (threads[i]);

      g_assert_true (g_bytes_equal (found, wanted));
    }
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
  g_test_add_func ("/threads/answers-do-not-depend-on-company",
                   test_answers_do_not_depend_on_company);
  g_test_add_func ("/threads/search-in-parts", test_search_in_parts);
  return g_test_run ();
}
