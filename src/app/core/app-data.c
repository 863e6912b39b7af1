/* SPDX-License-Identifier: MIT */

/* Finds the app's own data from the place of its program. */

#include "app-data.h"

/* In the build folder, data lies beside the program. */
static char *
find_folder (const char *built, const char *installed)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "");
  g_autofree char *marker = g_build_filename (folder, "gschemas.compiled", NULL);

  return g_canonicalize_filename (g_file_test (marker, G_FILE_TEST_EXISTS) ? built : installed,
                                  *folder == '/' ? folder : NULL);
}

GSettings *
app_get_settings (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autofree char *folder = find_folder (".", "../share/glib-2.0/schemas");
      GSettingsSchemaSource *source =
          g_settings_schema_source_new_from_directory (folder, NULL, TRUE, NULL);
      g_autoptr (GSettingsSchema) schema =
          source != NULL ? g_settings_schema_source_lookup (source, APP_ID, FALSE) : NULL;

      settings =
          schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (APP_ID);
      g_clear_pointer (&source, g_settings_schema_source_unref);
    }
  return settings;
}

GFile *
app_dup_sample_folder (void)
{
  g_autofree char *folder = find_folder ("sample", "../share/tracery/sample");

  return g_file_new_for_path (folder);
}
