/* SPDX-License-Identifier: MIT */

#include "test-util.h"

#include <glib/gstdio.h>

char *
test_data_path (const char *name)
{
  return g_build_filename (TEST_DATA_DIR, name, NULL);
}

char *
test_sample_path (const char *name)
{
  const char *root = g_getenv ("TRACERY_SAMPLES");

  if (root != NULL && *root != '\0')
    return g_build_filename (root, name, NULL);
  g_test_skip ("TRACERY_SAMPLES is not set");
  return NULL;
}

static void
remove_path (gpointer path)
{
  g_remove (path);
  g_free (path);
}

char *
test_write_file (const char *name, GBytes *content)
{
  g_autoptr (GError) error = NULL;
  char *folder = g_dir_make_tmp ("tracery-XXXXXX", NULL);
  char *path = g_build_filename (folder, name, NULL);
  gsize size;
  const char *data = g_bytes_get_data (content, &size);

  g_assert_nonnull (folder);
  g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, &error);
  g_assert_no_error (error);
  g_test_queue_destroy (remove_path, folder);
  g_test_queue_destroy (remove_path, g_strdup (path));
  return path;
}

TraceryDocument *
test_load_path (const char *path)
{
  g_autoptr (GError) error = NULL;
  TraceryDocument *document = tracery_document_new_for_path (path, &error);

  g_assert_no_error (error);
  return document;
}

TraceryDocument *
test_load_bytes (GBytes *bytes, GError **error)
{
  g_autoptr (TraceryLoader) loader = tracery_loader_new ();

  tracery_loader_add_bytes (loader, "fixture", bytes);
  return tracery_loader_load (loader, NULL, error);
}

TraceryTrack *
test_dup_track (TraceryDocument *document, const char *name)
{
  GListModel *devices = tracery_document_get_devices (document);

  for (guint i = 0; i < g_list_model_get_n_items (devices); i++)
    {
      g_autoptr (TraceryDevice) device = g_list_model_get_item (devices, i);
      GListModel *tracks = tracery_device_get_tracks (device);

      for (guint j = 0; j < g_list_model_get_n_items (tracks); j++)
        {
          g_autoptr (TraceryTrack) track = g_list_model_get_item (tracks, j);

          if (g_str_equal (tracery_track_get_name (track), name))
            return g_steal_pointer (&track);
        }
    }
  g_error ("There is no track named %s", name);
}
