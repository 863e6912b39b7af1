/* SPDX-License-Identifier: MIT */

#include "random-track.h"

TraceryDocument *
load_random_track (const TrackShape *shape)
{
  g_autoptr (TestXSpace) space = test_xspace_new ();
  g_autoptr (GRand) rng = g_rand_new_with_seed (g_str_hash (shape->name));
  gint64 start_ps = 0;

  test_xspace_plane (space, "/host:CPU");
  test_xspace_line (space, "main", 0);
  for (guint i = 0; i < shape->n_events; i++)
    {
      gint64 duration_ps = g_rand_int_range (rng, 0, shape->max_duration_ps + 1);
      int draw = g_rand_int_range (rng, 0, 200);

      if (shape->long_odds > 0 && g_rand_int (rng) % shape->long_odds == 0)
        duration_ps *= 1000;
      start_ps += g_rand_int_range (rng, 0, shape->max_gap_ps + 1);
      test_xspace_event (space,
                         draw == 0   ? "rare"
                         : draw < 30 ? "MemoryAllocation"
                                     : "common",
                         start_ps, duration_ps);
      if (draw > 190)
        test_xspace_stat_int (space, "_a", 1);
    }
  return test_xspace_load (space);
}
