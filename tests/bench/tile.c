/* SPDX-License-Identifier: MIT */

#include "tile.h"

#include "test-util.h"

static const Shape *
find_shape (const char *name)
{
  for (const Shape *shape = shapes; shape->name != NULL; shape++)
    if (g_str_equal (shape->name, name))
      return shape;
  return NULL;
}

int
main (int argc, char **argv)
{
  g_autofree char *bundled = test_data_path ("timeline/jax-train.xplane.pb.zst");
  g_autofree char *name = NULL, *from = NULL;
  gint64 n_events = 1000000, seed = 1;
  const GOptionEntry options[] = {
    { "shape", 0, 0, G_OPTION_ARG_STRING, &name,
      "threads, one-line, gpus, tpu, hosts, unsorted, overlap or trace", "SHAPE" },
    { "events", 0, 0, G_OPTION_ARG_INT64, &n_events, "How many events to write", "N" },
    { "seed", 0, 0, G_OPTION_ARG_INT64, &seed, "What varies the tiles", "N" },
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &from, "The capture of XLA on a CPU to repeat", "FILE" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("OUTPUT");
  const Shape *shape;
  Pattern pattern;

  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL) || argc != 2 || n_events < 1 ||
      (shape = find_shape (name != NULL ? name : "threads")) == NULL)
    {
      g_autofree char *help = g_option_context_get_help (context, TRUE, NULL);

      g_printerr ("%s", help);
      return 2;
    }

  pattern_load (&pattern, from != NULL ? from : bundled, (guint64) seed);
  shape->write (&pattern, (guint64) n_events, argv[1]);
  pattern_clear (&pattern);
  return 0;
}
