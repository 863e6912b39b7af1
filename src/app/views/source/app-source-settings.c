/* SPDX-License-Identifier: MIT */

#include "app-source-settings.h"

#include "core/app-data.h"

#include <glib/gi18n.h>

TracerySourceFinder *
app_source_settings_dup_finder (TraceryDocument *document)
{
  TracerySourceFinder *finder = tracery_source_finder_new (document);
  g_auto (GStrv) folders = g_settings_get_strv (app_get_settings (), APP_KEY_FOLDERS);
  g_autoptr (GVariant) mappings = g_settings_get_value (app_get_settings (), APP_KEY_MAPPINGS);
  const char *prefix, *target;
  GVariantIter iter;

  for (char **folder = folders; *folder != NULL; folder++)
    tracery_source_finder_add_folder (finder, *folder);
  for (g_variant_iter_init (&iter, mappings);
       g_variant_iter_next (&iter, "(&s&s)", &prefix, &target);)
    tracery_source_finder_add_mapping (finder, prefix, target);
  return finder;
}

const char *
app_source_settings_check_file (GFile *file, GError **error)
{
  const char *path = g_file_peek_path (file);

  if (path != NULL && g_utf8_validate (path, -1, NULL))
    return path;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
               _ ("Choose a place on this computer whose path is valid UTF-8."));
  return NULL;
}

/* Takes over a floating `item`, and removes the one at `position` for NULL. */
static void
replace_item (const char *key, gsize position, GVariant *item)
{
  g_autoptr (GVariant) items = g_settings_get_value (app_get_settings (), key);
  gsize n_items = g_variant_n_children (items);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, g_variant_get_type (items));
  for (gsize i = 0; i < n_items; i++)
    {
      g_autoptr (GVariant) old = g_variant_get_child_value (items, i);

      if (i != position || item != NULL)
        g_variant_builder_add_value (&builder, i != position ? old : item);
    }
  if (position >= n_items && item != NULL)
    g_variant_builder_add_value (&builder, item);
  g_settings_set_value (app_get_settings (), key, g_variant_builder_end (&builder));
}

/* A longer prefix would be tried first, and the user has just said that it is
 * wrong. Others stay, since /app is a different tree in every project. */
static gboolean
is_replaced (const char *old_prefix,
             const char *old_target,
             const char *recorded_path,
             const char *prefix,
             const char *target)
{
  gsize length = strlen (old_prefix);

  if (g_str_equal (old_prefix, prefix))
    return g_str_equal (old_target, target);
  return length > strlen (prefix) && g_str_has_prefix (recorded_path, old_prefix) &&
         (recorded_path[length] == '/' || recorded_path[length] == '\0');
}

void
app_source_settings_locate (const char *recorded_path, const char *path)
{
  g_autoptr (GVariant) mappings = g_settings_get_value (app_get_settings (), APP_KEY_MAPPINGS);
  g_autofree char *prefix = NULL;
  g_autofree char *target = NULL;
  const char *old_prefix, *old_target;
  GVariantBuilder builder;
  GVariantIter iter;

  tracery_source_finder_derive_mapping (recorded_path, path, &prefix, &target);
  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(ss)"));
  for (g_variant_iter_init (&iter, mappings);
       g_variant_iter_next (&iter, "(&s&s)", &old_prefix, &old_target);)
    if (!is_replaced (old_prefix, old_target, recorded_path, prefix, target))
      g_variant_builder_add (&builder, "(ss)", old_prefix, old_target);
  g_variant_builder_add (&builder, "(ss)", prefix, target);
  g_settings_set_value (app_get_settings (), APP_KEY_MAPPINGS, g_variant_builder_end (&builder));
}

void
app_source_settings_add_folder (const char *path)
{
  g_auto (GStrv) folders = g_settings_get_strv (app_get_settings (), APP_KEY_FOLDERS);

  if (!g_strv_contains ((const char *const *) folders, path))
    replace_item (APP_KEY_FOLDERS, G_MAXSIZE, g_variant_new_string (path));
}

void
app_source_settings_set_mapping (gsize position, const char *prefix, const char *target)
{
  replace_item (APP_KEY_MAPPINGS, position, g_variant_new ("(ss)", prefix, target));
}

void
app_source_settings_remove (const char *key, gsize position)
{
  replace_item (key, position, NULL);
}
