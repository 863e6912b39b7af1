/* SPDX-License-Identifier: MIT */

#include "fuzz.h"

#include "test-util.h"

/* tests/data/fuzz has a folder for each target, with a good input named "seed"
 * and those that once made it fail. */

static void
test_replay (gconstpointer data)
{
  const FuzzTarget *target = data;
  g_autofree char *relative = g_build_filename ("fuzz", target->name, NULL);
  g_autofree char *folder = test_data_path (relative);
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  gboolean has_loaded_seed = FALSE;
  const char *name;

  g_assert_nonnull (files);
  while ((name = g_dir_read_name (files)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *content = NULL;
      gsize size;

      g_test_message ("%s", path);
      g_assert_true (g_file_get_contents (path, &content, &size, NULL));
      has_loaded_seed |=
          fuzz_run (target, (const guint8 *) content, size) && g_str_equal (name, "seed");
    }
  g_assert_true (has_loaded_seed);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const FuzzTarget *target = fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *path = g_strconcat ("/replay/", target->name, NULL);

      g_test_add_data_func (path, target, test_replay);
    }
  return g_test_run ();
}
