/* SPDX-License-Identifier: MIT */

#include "trc-host-names.h"

typedef void (*RenameFunc) (TrcStrings *strings, GPtrArray *namesakes);

static const char *
get_base_name (const TrcHost *host)
{
  const char *slash = strrchr (host->file_name, '/');

  return slash != NULL ? slash + 1 : host->file_name;
}

/* The length of the folders that all the paths begin with. */
static gsize
measure_shared_folders (GPtrArray *hosts)
{
  const TrcHost *first = hosts->pdata[0];
  gsize length = strlen (first->file_name);

  for (guint i = 1; i < hosts->len; i++)
    {
      const TrcHost *host = hosts->pdata[i];
      gsize n_equal = 0;

      while (n_equal < length && host->file_name[n_equal] == first->file_name[n_equal])
        n_equal++;
      length = n_equal;
    }
  while (length > 0 && first->file_name[length - 1] != '/')
    length--;
  return length;
}

static void
add_file_names (TrcStrings *strings, GPtrArray *hosts)
{
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) base_names = g_hash_table_new (g_str_hash, g_str_equal);
  gsize n_shared = measure_shared_folders (hosts);
  gboolean base_name_suffices;

  for (guint i = 0; i < hosts->len; i++)
    {
      const TrcHost *host = hosts->pdata[i];

      g_hash_table_add (paths, (gpointer) host->file_name);
      g_hash_table_add (base_names, (gpointer) get_base_name (host));
    }
  if (g_hash_table_size (paths) == 1)
    return;

  base_name_suffices = g_hash_table_size (base_names) == g_hash_table_size (paths);
  for (guint i = 0; i < hosts->len; i++)
    {
      TrcHost *host = hosts->pdata[i];
      const char *file = base_name_suffices ? get_base_name (host) : host->file_name + n_shared;
      g_autofree char *name = g_strdup_printf ("%s (%s)", host->name, file);

      host->name = trc_strings_intern (strings, name);
    }
}

static void
add_numbers (TrcStrings *strings, GPtrArray *hosts)
{
  for (guint i = 0; i < hosts->len; i++)
    {
      TrcHost *host = hosts->pdata[i];
      g_autofree char *name = g_strdup_printf ("%s #%u", host->name, i + 1);

      host->name = trc_strings_intern (strings, name);
    }
}

static void
rename_namesakes (TrcStore *store, RenameFunc rename)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) groups =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < store->hosts->len; i++)
    {
      TrcHost *host = store->hosts->pdata[i];
      GPtrArray *group = g_hash_table_lookup (by_name, host->name);

      if (group == NULL)
        {
          group = g_ptr_array_new ();
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_name, (gpointer) host->name, group);
        }
      g_ptr_array_add (group, host);
    }

  for (guint i = 0; i < groups->len; i++)
    {
      GPtrArray *group = groups->pdata[i];

      if (group->len > 1)
        rename (store->strings, group);
    }
}

void
trc_hosts_tell_apart (TrcStore *store)
{
  rename_namesakes (store, add_file_names);
  rename_namesakes (store, add_numbers);
}
