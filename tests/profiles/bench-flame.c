/* SPDX-License-Identifier: MIT */

/* The cost of a flame graph's frame, for trees that grow a hundredfold while the picture stays
 * full. */

#include "api/trc-flame-painter.h"
#include "api/trc-profiling.h"

#include <stdio.h>
#include <time.h>

#define WIDTH 1920
#define HEIGHT 1080
#define DEPTH 40
#define N_FUNCTIONS 1000
#define N_ROUNDS 9
#define N_FILLS 10000
#define MAX_GROWTH 4

static double
cpu_ms (void)
{
  return 1000.0 * (double) clock () / CLOCKS_PER_SEC;
}

/* Stacks part early, so each has about DEPTH boxes of its own. */
static TraceryFlameGraph *
make_graph (guint n_stacks)
{
  g_auto (TrcTreeBuilder) builder = { trc_stacks_new () };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (TraceryCallTree) tree = NULL;

  for (guint i = 0; i < N_FUNCTIONS; i++)
    trc_stacks_add_frame (builder.stacks,
                          &(TrcFrame){ .function = trc_strings_printf (builder.stacks->strings,
                                                                       "package.function_%u", i) });
  for (guint i = 0; i < n_stacks; i++)
    {
      guint32 stack = 0;

      for (guint depth = 0; depth < DEPTH; depth++)
        stack = trc_stacks_push (builder.stacks, stack,
                                 1 + depth * 20 + (guint32) g_rand_int_range (random, 0, 3));
      trc_tree_builder_add (&builder, stack, g_rand_int_range (random, 1, 100));
    }
  tree = trc_call_tree_wrap (trc_tree_builder_finish (&builder, "cpu", "count", 0, NULL));
  return tracery_flame_graph_new (tree, NULL, NULL);
}

/* The dearest of a series of zooms, each at its best of several rounds. */
static double
time_frames (cairo_t *cr, guint n_stacks)
{
  g_autoptr (TraceryFlameGraph) graph = make_graph (n_stacks);
  TrcFlame *flame = trc_flame_graph_get_painter (graph);
  double worst = 0;

  for (int zoom = 0; zoom < 12; zoom++)
    {
      double best = G_MAXDOUBLE;

      for (int round = 0; round < N_ROUNDS; round++)
        {
          double start = cpu_ms (), cost;

          tracery_flame_graph_draw (graph, cr, WIDTH, HEIGHT);
          cost = cpu_ms () - start;
          best = MIN (best, cost);
        }
      worst = MAX (worst, best);
      trc_flame_set_zoom (flame, trc_flame_shift (flame, 2, WIDTH / 2.0, 0));
    }
  printf ("frame of about %u boxes: %.1f ms\n", n_stacks * (DEPTH - 8), worst);
  return worst;
}

int
main (void)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);
  double small = time_frames (cr, 1000), large = time_frames (cr, 100000), start = cpu_ms ();

  for (int i = 0; i < N_FILLS; i++)
    {
      cairo_rectangle (cr, i * 7 % WIDTH + 0.3, i * 20 % HEIGHT, 10.4, 18);
      cairo_fill (cr);
    }
  printf ("%d cairo rectangle fills: %.1f ms\n", N_FILLS, cpu_ms () - start);
  printf ("100 times the boxes cost %.2f times as much (target: at most %d)\n", large / small,
          MAX_GROWTH);

  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return large <= MAX_GROWTH * small ? 0 : 1;
}
