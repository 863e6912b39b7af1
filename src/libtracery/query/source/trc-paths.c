/* SPDX-License-Identifier: MIT */

#include "trc-paths.h"

#define MAX_FOLDER_ENTRIES 100000
#define MAX_SUFFIX_COMPONENTS 64

struct _TrcFileIndex
{
  GHashTable *folders; /* path → table of base name → array of paths */
};

char *
trc_path_normalise (const char *recorded)
{
  g_auto (GStrv) parts = g_strsplit_set (recorded, "/\\", -1);
  GString *path = g_string_new (*recorded == '/' || *recorded == '\\' ? "/" : "");

  for (char **part = parts; *part != NULL; part++)
    if (**part != '\0' && !g_str_equal (*part, "."))
      {
        if (path->len > 0 && path->str[path->len - 1] != '/')
          g_string_append_c (path, '/');
        g_string_append (path, *part);
      }
  return g_string_free (path, FALSE);
}

const char *
trc_path_skip_prefix (const char *path, const char *prefix)
{
  gsize length = strlen (prefix);

  if (length == 0)
    return *path != '/' ? path : NULL;
  if (strncmp (path, prefix, length) != 0)
    return NULL;
  if (path[length] == '\0' || prefix[length - 1] == '/')
    return path + length;
  return path[length] == '/' ? path + length + 1 : NULL;
}

guint
trc_path_count_shared_suffix (const char *a, const char *b)
{
  gsize i = strlen (a), j = strlen (b);
  guint count = 0;

  for (; i > 0 && j > 0 && a[i - 1] == b[j - 1]; i--, j--)
    count += a[i - 1] != '/' && (i == 1 || a[i - 2] == '/') && (j == 1 || b[j - 2] == '/');
  return count;
}

TrcFileIndex *
trc_file_index_new (void)
{
  TrcFileIndex *self = g_new0 (TrcFileIndex, 1);

  self->folders =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);
  return self;
}

void
trc_file_index_free (TrcFileIndex *self)
{
  g_hash_table_unref (self->folders);
  g_free (self);
}

static void
add_file (GHashTable *files, const char *name, const char *path)
{
  GPtrArray *paths = g_hash_table_lookup (files, name);

  if (paths == NULL)
    {
      paths = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_insert (files, g_strdup (name), paths);
    }
  g_ptr_array_add (paths, g_strdup (path));
}

/* Breadth first, so that the limit cuts off only the deepest files. Links to folders are not
 * followed. */
static GHashTable *
list_files (const char *root, GCancellable *cancellable)
{
  g_autoptr (GHashTable) files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_entries = 0;

  g_ptr_array_add (folders, g_file_new_for_path (root));
  for (guint i = 0; i < folders->len && n_entries < MAX_FOLDER_ENTRIES; i++)
    {
      g_autoptr (GFileEnumerator) children =
          g_file_enumerate_children (folders->pdata[i], "standard::name,standard::type",
                                     G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, cancellable, NULL);
      GFileInfo *info;
      GFile *child;

      while (children != NULL && n_entries++ < MAX_FOLDER_ENTRIES &&
             g_file_enumerator_iterate (children, &info, &child, cancellable, NULL) && info != NULL)
        if (g_file_info_get_file_type (info) != G_FILE_TYPE_DIRECTORY)
          add_file (files, g_file_info_get_name (info), g_file_peek_path (child));
        else if (*g_file_info_get_name (info) != '.')
          g_ptr_array_add (folders, g_object_ref (child));
    }
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&files);
}

static GPtrArray *
find_by_name (TrcFileIndex *self, const char *folder, const char *name, GCancellable *cancellable)
{
  GHashTable *files = g_hash_table_lookup (self->folders, folder);

  if (files == NULL && (files = list_files (folder, cancellable)) != NULL)
    g_hash_table_insert (self->folders, g_strdup (folder), files);
  return files != NULL ? g_hash_table_lookup (files, name) : NULL;
}

typedef struct
{
  const char *recorded;
  char *path;
  guint shared;
} Best;

static void
consider (Best *best, const char *path)
{
  guint shared = trc_path_count_shared_suffix (best->recorded, path);

  if (shared > best->shared && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    {
      g_free (best->path);
      best->path = g_strdup (path);
      best->shared = shared;
    }
}

/* Reaches what the listing does not: hidden and linked folders, and huge trees. */
static void
consider_suffixes (Best *best, const char *folder)
{
  const char *suffix = strchr (best->recorded, '\0');

  for (guint i = 0; i < MAX_SUFFIX_COMPONENTS && suffix > best->recorded; i++)
    {
      g_autofree char *path = NULL;

      do
        suffix--;
      while (suffix > best->recorded && suffix[-1] != '/');
      if (g_str_has_prefix (suffix, "../"))
        return;
      path = g_build_filename (folder, suffix, NULL);
      consider (best, path);
    }
}

char *
trc_file_index_find (TrcFileIndex *self,
                     GPtrArray *folders,
                     const char *recorded,
                     guint min_shared,
                     GCancellable *cancellable)
{
  g_autofree char *name = g_path_get_basename (recorded);
  Best best = { recorded, NULL, min_shared - 1 };

  for (guint i = 0; i < folders->len; i++)
    {
      GPtrArray *paths = find_by_name (self, folders->pdata[i], name, cancellable);

      consider_suffixes (&best, folders->pdata[i]);
      for (guint j = 0; paths != NULL && j < paths->len; j++)
        consider (&best, paths->pdata[j]);
    }
  return best.path;
}
