/* SPDX-License-Identifier: MIT */

/* GtkRecentManager lists single files, but a document may be several. */

#include "app-recent.h"

#include "core/app-data.h"
#include "core/app-text.h"

#include <base/trc-escape.h>

#define KEY "recent-files"
#define MAX_RECENT 8
#define MAX_FOLDER_LENGTH 400

static void
recent_clear (gpointer data)
{
  AppRecent *recent = data;

  g_free (recent->name);
  g_free (recent->folder);
  g_variant_unref (recent->uris);
}

static AppRecent
describe (GVariant *uris)
{
  g_autofree const char **list = g_variant_get_strv (uris, NULL);
  g_autoptr (GFile) file = g_file_new_for_uri (list[0]);
  g_autoptr (GFile) parent = g_file_get_parent (file);
  g_autofree char *folder = g_file_get_parse_name (parent != NULL ? parent : file);
  return (AppRecent){ app_describe_files (file, (guint) g_variant_n_children (uris)),
                      trc_dup_printable (folder, MAX_FOLDER_LENGTH), g_variant_ref (uris) };
}

GArray *
app_recent_list (void)
{
  g_autoptr (GVariant) entries = g_settings_get_value (app_get_settings (), KEY);
  GArray *list = g_array_new (FALSE, FALSE, sizeof (AppRecent));

  g_array_set_clear_func (list, recent_clear);
  for (gsize i = 0; i < MIN (g_variant_n_children (entries), MAX_RECENT); i++)
    {
      g_autoptr (GVariant) uris = g_variant_get_child_value (entries, i);

      if (g_variant_n_children (uris) > 0)
        {
          AppRecent recent = describe (uris);

          g_array_append_val (list, recent);
        }
    }
  return list;
}

void
app_recent_add (GPtrArray *files)
{
  g_autoptr (GArray) older = app_recent_list ();
  g_autoptr (GVariant) uris = NULL;
  GVariantBuilder builder;
  gboolean keeps_history;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &keeps_history, NULL);
  if (!keeps_history)
    return;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; i < files->len; i++)
    g_variant_builder_add_value (&builder,
                                 g_variant_new_take_string (g_file_get_uri (files->pdata[i])));
  uris = g_variant_ref_sink (g_variant_builder_end (&builder));

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("aas"));
  g_variant_builder_add_value (&builder, uris);
  for (guint i = 0; i < older->len; i++)
    if (!g_variant_equal (g_array_index (older, AppRecent, i).uris, uris))
      g_variant_builder_add_value (&builder, g_array_index (older, AppRecent, i).uris);
  g_settings_set_value (app_get_settings (), KEY, g_variant_builder_end (&builder));
}

void
app_recent_clear (void)
{
  g_settings_reset (app_get_settings (), KEY);
}
