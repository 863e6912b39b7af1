/* SPDX-License-Identifier: MIT */

/* Interval arithmetic against a count of instants. */

#include "analysis/trc-intervals.h"

#define LENGTH 200
#define MAX_SETS 9

static void
fill_randomly (TrcIntervals *set, gboolean *covered, GRand *random)
{
  for (gint64 start = g_rand_int_range (random, 0, 30); start < LENGTH;
       start += g_rand_int_range (random, 0, 40))
    {
      gint64 length = g_rand_int_range (random, 0, 12), end = MIN (LENGTH, start + length);

      g_assert_true (trc_intervals_add (set, start, end));
      for (gint64 i = start; i < end; i++)
        covered[i] = TRUE;
    }
}

static void
test_union_and_measure (void)
{
  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      TrcIntervals sets[MAX_SETS] = { 0 };
      gboolean covered[LENGTH] = { FALSE };
      gsize n_sets = 1 + seed % MAX_SETS;
      g_autofree gint64 *totals = NULL;

      for (gsize i = 0; i < n_sets; i++)
        fill_randomly (&sets[i], covered, random);
      g_assert_true (trc_intervals_unite_all (sets, n_sets));
      for (gsize i = 1; i < sets->len; i++)
        g_assert_cmpint (sets->data[i - 1].end_ps, <, sets->data[i].start_ps);

      totals = trc_intervals_accumulate (sets);
      for (guint round = 0; round < 50; round++)
        {
          int start = g_rand_int_range (random, -5, LENGTH),
              end = g_rand_int_range (random, start, LENGTH + 5);
          gint64 expected = 0;

          for (int i = MAX (start, 0); i < MIN (end, LENGTH); i++)
            expected += covered[i];
          g_assert_cmpint (trc_intervals_measure (sets, totals, start, end), ==, expected);
        }
      trc_vec_clear (sets);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/intervals/union-and-measure", test_union_and_measure);
  return g_test_run ();
}
