/* SPDX-License-Identifier: MIT */

/* However a Chrome trace is cut into slices, and whoever scans them, the store is the same. */

#include "formats/chrome/trc-chrome-private.h"
#include "load/trc-dialects.h"
#include "store/trc-reader.h"
#include "test-util.h"

#define N_ENTRIES 150

/* Arguments that look like entries lead the guesses astray. */
static void
append_entry (GString *text, GRand *rng)
{
  static const char phases[] = "XXXXBEbeisfCMP";
  static const char *const args[] = {
    "{}",
    "{\"name\":\"a\\\"b\",\"n\":1}",
    "{\"list\":[{\"a\":1},{\"ph\":\"X\",\"ts\":7},{\"ph\":\"X\",\"ts\":8}]}",
    "{\"text\":\"},{\\\"ph\\\":\\\"X\\\",\\\"ts\\\":9},{\"}",
  };

  g_string_append_printf (text, "{\"ph\":\"%c\",", phases[g_rand_int (rng) % strlen (phases)]);
  g_string_append_printf (text, "\"name\":\"n%d\",", g_rand_int_range (rng, 0, 9));
  g_string_append_printf (text, "\"pid\":%d,", g_rand_int_range (rng, 0, 2));
  g_string_append_printf (text, "\"tid\":\"t%d\",", g_rand_int_range (rng, 0, 3));
  g_string_append_printf (text, "\"ts\":%d,\"dur\":2,", g_rand_int_range (rng, 0, 50));
  g_string_append_printf (text, "\"args\":%s}", args[g_rand_int (rng) % G_N_ELEMENTS (args)]);
}

static GBytes *
make_trace (guint32 seed)
{
  static const char faults[] = "\"{}[],\\ x";
  g_autoptr (GRand) rng = g_rand_new_with_seed (seed);
  GString *text = g_string_new ("{\"traceEvents\":[");
  int start = (int) text->len;

  for (int i = 0; i < N_ENTRIES; i++)
    {
      append_entry (text, rng);
      g_string_append_printf (text, "%*s,", g_rand_int_range (rng, 0, 40), "");
    }
  g_string_append (text, "{}],\"more\":[{},{\"ph\":\"X\",\"ts\":1},{}],\"host_name\":\"h\"}");

  for (guint32 i = 0; i < seed % 8; i++)
    {
      int at = g_rand_int_range (rng, start, (int) text->len);

      text->str[at] = faults[g_rand_int (rng) % strlen (faults)];
    }
  if (seed % 3 == 1)
    g_string_truncate (text, (gsize) g_rand_int_range (rng, start, (int) text->len));
  return g_string_free_to_bytes (text);
}

static void
describe_track (GString *out, const TrcTrack *track)
{
  g_auto (TrcReader) reader = { 0 };

  g_string_append_printf (out, "%s %s\n", track->device->name, track->name);
  for (guint32 i = 0; i < track->n_events; i++)
    {
      const TrcArgs *args = trc_reader_read_event (&reader, track, i, NULL);

      g_assert_nonnull (args);
      g_string_append_printf (
          out, "%s %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GUINT64_FORMAT " %zu\n",
          trc_event_kind (track, i)->name, trc_event_kind_id (track, i), trc_event_start (track, i),
          trc_event_duration (track, i), trc_event_place (track, i), args->list.len);
    }
}

static char *
describe (TrcSource *source, gsize slice_size)
{
  g_autoptr (TrcStore) store = trc_store_new ();
  g_autoptr (GError) error = NULL;
  TrcJob job = TRC_JOB_INIT (NULL);
  TrcImport import = {
    .store = store,
    .job = &job,
    .source = source,
    .file_name = "input",
    .choose_dialect = trc_dialect_choose,
  };
  GString *out = g_string_new ("");

  trc_chrome_import (&import, slice_size, &error);
  g_assert_no_error (error);
  g_assert_true (trc_store_finish (store, &job, NULL));

  TRC_VEC_FOREACH (track, &store->tracks)
    describe_track (out, *track);
  TRC_VEC_FOREACH (diagnostic, &store->diagnostics)
    g_string_append_printf (out, "%s %" G_GUINT64_FORMAT "\n", diagnostic->message,
                            diagnostic->count);
  return g_string_free (out, FALSE);
}

/* A file is read through windows that cut entries, and bytes in memory are not. */
static void
test_slices (void)
{
  static const gsize sizes[] = { 7, 61, 500, 4096, TRC_CHROME_SLICE_SIZE };

  for (guint32 seed = 0; seed < 48; seed++)
    {
      g_autoptr (GBytes) trace = make_trace (seed);
      g_autofree char *path = test_write_file ("trace.json", trace);
      g_autoptr (TrcSource) in_memory = trc_source_new_for_bytes (trace);
      g_autoptr (TrcSource) on_disk = trc_source_new_for_path (path, NULL);
      g_autofree char *whole = describe (in_memory, TRC_CHROME_SLICE_SIZE);

      g_assert_true (seed != 0 || strlen (whole) > 10 * N_ENTRIES);
      for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
        {
          g_autofree char *sliced = describe (on_disk, sizes[i]);

          g_assert_cmpstr (sliced, ==, whole);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chrome/slices", test_slices);
  return g_test_run ();
}
