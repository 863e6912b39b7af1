/* SPDX-License-Identifier: MIT */

/* Sorting, against the C library's. */

#include "base/trc-sort.h"
#include "store/trc-track.h"

static const guint sizes[] = { 0, 1, 2, 32, 33, 1000, 300000 };
/* Few keys, keys that differ only at one end, and all 64 bits. */
static const guint64 masks[] = { 0, 3, 0xfffff, 0xff00000000000003, G_MAXUINT64 };

static guint64
random_bits (GRand *rng)
{
  guint64 high = g_rand_int (rng);

  return high << 32 | g_rand_int (rng);
}

static int
compare_items (const void *a, const void *b)
{
  const TrcSortItem *first = a, *second = b;

  return first->key != second->key ? TRC_COMPARE (first->key, second->key)
                                   : TRC_COMPARE (first->value, second->value);
}

static void
check_items (GRand *rng, guint size, guint64 mask)
{
  g_autofree TrcSortItem *items = g_new0 (TrcSortItem, size + 1);
  g_autofree TrcSortItem *wanted = NULL;

  for (guint i = 0; i < size; i++)
    items[i] = (TrcSortItem){ random_bits (rng) & mask, i };
  wanted = g_memdup2 (items, (size + 1) * sizeof *items);
  qsort (wanted, size, sizeof *wanted, compare_items);
  g_assert_true (trc_sort (items, size, NULL, NULL));
  g_assert_cmpmem (items, size * sizeof *items, wanted, size * sizeof *wanted);
}

/* An event's tag is its place before sorting, so it tells what the event was and how ties must
 * fall. */
static void
check_track (GRand *rng, guint size, guint64 mask)
{
  TrcTrack *track = g_new0 (TrcTrack, 1);
  g_autofree gint64 *starts = NULL, *durations = NULL;

  g_assert_true (trc_track_allocate (track, size, NULL));
  track->n_events = size;
  for (guint i = 0; i < size; i++)
    {
      track->stored.start_ps[i] = (gint64) (random_bits (rng) & mask) / 64;
      track->stored.duration_ps[i] = g_rand_int_range (rng, 0, 50);
      track->stored.tags[i] = i;
    }
  starts = g_memdup2 (track->stored.start_ps, size * sizeof *starts);
  durations = g_memdup2 (track->stored.duration_ps, size * sizeof *durations);

  g_assert_true (trc_track_sort (track, NULL, NULL));
  for (guint i = 0; i < size; i++)
    {
      g_assert_cmpint (track->stored.start_ps[i], ==, starts[track->stored.tags[i]]);
      g_assert_cmpint (track->stored.duration_ps[i], ==, durations[track->stored.tags[i]]);
      if (i == 0 || track->stored.start_ps[i - 1] < track->stored.start_ps[i])
        continue;
      g_assert_cmpint (track->stored.start_ps[i - 1], ==, track->stored.start_ps[i]);
      g_assert_cmpint (track->stored.duration_ps[i - 1], >=, track->stored.duration_ps[i]);
      g_assert_true (track->stored.duration_ps[i - 1] > track->stored.duration_ps[i] ||
                     track->stored.tags[i - 1] < track->stored.tags[i]);
    }
  trc_track_free (track);
}

static void
check_all (void (*check) (GRand *rng, guint size, guint64 mask))
{
  g_autoptr (GRand) rng = g_rand_new_with_seed (1);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (masks); j++)
      check (rng, sizes[i], masks[j]);
}

static void
test_items (void)
{
  check_all (check_items);
}

static void
test_track (void)
{
  check_all (check_track);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sort/items", test_items);
  g_test_add_func ("/sort/track", test_track);
  return g_test_run ();
}
