/* SPDX-License-Identifier: MIT */

#include "trc-discover.h"
#include "trc-recognise.h"

#include "formats/common/trc-container.h"

#include <glib/gi18n-lib.h>

#define ATTRIBUTES "standard::name,standard::type,standard::size,time::modified,id::file"

typedef struct
{
  GFile *file;
  GFile *folder;
  char *sort_key;
  const TrcFormat *format;
  TrcContent content;
  gint64 modified_ns;
  gint64 start_ns, stop_ns;
  TrcRun *run;
} Candidate;

void
trc_run_free (TrcRun *run)
{
  g_free (run->name);
  g_ptr_array_unref (run->files);
  g_free (run);
}

static void
clear_candidate (gpointer data)
{
  Candidate *candidate = data;

  g_object_unref (candidate->file);
  g_object_unref (candidate->folder);
  g_free (candidate->sort_key);
}

static gboolean
matches_any (const char *name, const char *const *patterns)
{
  for (; *patterns != NULL; patterns++)
    if (g_pattern_match_simple (*patterns, name))
      return TRUE;
  return FALSE;
}

static TrcSource *
open_unwrapped (GFile *file, TrcUnwrapMode mode, GCancellable *cancellable)
{
  return trc_container_open (file, mode, &(TrcJob) TRC_JOB_INIT (cancellable), NULL, NULL);
}

static void
consider_file (GArray *candidates, GFile *folder, GFileInfo *info, GCancellable *cancellable)
{
  static const char *const neighbours[] = { "*.trace.json.gz",
                                            "*.hlo_proto.pb",
                                            "*.SSTABLE",
                                            "*.overview_page.pb",
                                            "*.input_pipeline.pb",
                                            "*.kernel_stats.pb",
                                            "*.tensorflow_stats.pb",
                                            "*.op_stats*.pb",
                                            "*.memory_profile.json.gz",
                                            "events.out.tfevents.*",
                                            "._*",
                                            NULL };
  /* One of these that cannot be read is kept, so that its user learns why. */
  static const char *const captures[] = { "*.xplane", "*.xplane.*", NULL };
  const char *name = g_file_info_get_name (info);
  g_autoptr (GFile) file = g_file_get_child (folder, name);
  g_autoptr (TrcSource) head = NULL;

  Candidate candidate = { 0 };

  if (matches_any (name, neighbours))
    return;

  head = open_unwrapped (file, TRC_UNWRAP_HEAD, cancellable);
  candidate.format = head != NULL ? trc_format_recognise (head, name, NULL) : NULL;
  if (candidate.format == NULL && !matches_any (name, captures))
    return;

  candidate.sort_key = g_file_get_uri (file);
  candidate.file = g_steal_pointer (&file);
  candidate.folder = g_object_ref (folder);

  candidate.content = candidate.format != NULL ? candidate.format->content : TRC_CONTENT_EVENTS;
  candidate.modified_ns = trc_multiply (
      (gint64) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_MODIFIED), 1000000000);
  g_array_append_val (candidates, candidate);
}

/* Links are followed, and `seen` keeps them from leading anywhere twice. */
static gboolean
is_new (GHashTable *seen, GFileInfo *info)
{
  const char *id = g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE);

  return id == NULL || g_hash_table_add (seen, g_strdup (id));
}

static gboolean
search (GFile *root, GArray *candidates, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (folders, g_object_ref (root));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autoptr (GFileEnumerator) children =
          g_file_enumerate_children (folders->pdata[i], ATTRIBUTES, G_FILE_QUERY_INFO_NONE,
                                     cancellable, i == 0 ? error : NULL);
      GFileInfo *info;

      if (children == NULL && i == 0)
        return FALSE;
      while (children != NULL &&
             g_file_enumerator_iterate (children, &info, NULL, cancellable, NULL) && info != NULL)
        if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY &&
            !g_str_equal (g_file_info_get_name (info), ".git") && is_new (seen, info))
          g_ptr_array_add (folders, g_file_enumerator_get_child (children, info));
        else if (g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR && is_new (seen, info))
          consider_file (candidates, folders->pdata[i], info, cancellable);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }
  return TRUE;
}

static void
read_times (Candidate *candidate, GCancellable *cancellable)
{
  g_autoptr (TrcSource) source = NULL;
  g_auto (TrcWindow) window = { 0 };

  if (candidate->format == NULL || candidate->format->peek_times == NULL ||
      (source = open_unwrapped (candidate->file, TRC_UNWRAP_ALL, cancellable)) == NULL)
    return;

  window.source = source;
  candidate->format->peek_times (&window, &candidate->start_ns, &candidate->stop_ns);
  candidate->stop_ns = MAX (candidate->start_ns, candidate->stop_ns);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (((const Candidate *) a)->sort_key, ((const Candidate *) b)->sort_key);
}

/* Those with times come first, by their start. */
static int
compare_starts (gconstpointer a, gconstpointer b)
{
  guint64 first = (guint64) ((const Candidate *) a)->start_ns - 1;
  guint64 second = (guint64) ((const Candidate *) b)->start_ns - 1;

  return first != second ? TRC_COMPARE (first, second) : compare_paths (a, b);
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  const TrcRun *first = *(TrcRun *const *) a;
  const TrcRun *second = *(TrcRun *const *) b;

  return first->time_ns != second->time_ns ? TRC_COMPARE (second->time_ns, first->time_ns)
                                           : strverscmp (second->name, first->name);
}

static TrcRun *
add_run (GPtrArray *runs, GFile *root, const Candidate *first)
{
  g_autofree char *relative = g_file_get_relative_path (root, first->folder);
  g_autofree char *own = g_file_get_basename (root);
  TrcRun *run = g_new0 (TrcRun, 1);

  run->name = g_filename_display_name (relative != NULL ? relative : own);
  run->files = g_ptr_array_new_with_free_func (g_object_unref);
  run->time_ns = first->start_ns > 0 ? first->start_ns : first->modified_ns;
  g_ptr_array_add (runs, run);
  return run;
}

/* Files whose times overlap make a run. One without times, as a truncated file
 * is, joins a run in its own folder. */
static void
group (GArray *candidates, TrcContent content, GFile *root, GPtrArray *runs)
{
  g_autoptr (GHashTable) by_folder = g_hash_table_new (g_file_hash, (GEqualFunc) g_file_equal);
  TrcRun *current = NULL;
  gint64 stop_ns = 0;

  g_array_sort (candidates, compare_starts);
  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (candidate->content != content)
        continue;
      if (candidate->start_ns == 0)
        current = g_hash_table_lookup (by_folder, candidate->folder);
      if (current == NULL || candidate->start_ns > stop_ns)
        current = add_run (runs, root, candidate);

      stop_ns = MAX (stop_ns, candidate->stop_ns);
      candidate->run = current;
      g_hash_table_insert (by_folder, candidate->folder, current);
    }
}

/* How many folders deep two files' paths agree. */
static guint
count_shared_folders (const char *a, const char *b)
{
  guint count = 0;

  for (; *a != '\0' && *a == *b; a++, b++)
    count += *a == '/';
  return count;
}

/* Stack frames describe the program, and so serve each of its runs. In a tree
 * of several programs, a run's own are the nearest. */
static void
add_nearest_stacks (TrcRun *run, GArray *candidates)
{
  g_autofree char *uri = g_file_get_uri (run->files->pdata[0]);
  guint n_own = run->files->len, nearest = 0;

  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);
      guint shared;

      if (candidate->content != TRC_CONTENT_STACKS ||
          (shared = count_shared_folders (uri, candidate->sort_key)) < nearest)
        continue;
      if (shared > nearest)
        g_ptr_array_set_size (run->files, (int) n_own);
      nearest = shared;
      g_ptr_array_add (run->files, g_object_ref (candidate->file));
    }
}

static void
explain_empty_folder (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) graph = g_file_get_child (folder, "saved_model.pb");

  g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
      g_file_query_exists (graph, cancellable)
          ? _ ("This SavedModel has no stack frames. Save it with tf.saved_model.SaveOptions(save_debug_info=True)")
          : _ ("The folder holds no capture, profile or stack frames"));
}

GPtrArray *
trc_discover_runs (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_run_free);
  TrcContent content = TRC_CONTENT_STACKS;

  g_array_set_clear_func (candidates, clear_candidate);
  if (!search (folder, candidates, cancellable, error))
    return NULL;
  if (candidates->len == 0)
    {
      explain_empty_folder (folder, cancellable, error);
      return NULL;
    }

  for (guint i = 0; i < candidates->len; i++)
    {
      content = MIN (content, g_array_index (candidates, Candidate, i).content);
      if (candidates->len > 1)
        read_times (&g_array_index (candidates, Candidate, i), cancellable);
    }
  group (candidates, content, folder, runs);

  g_array_sort (candidates, compare_paths);
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (candidate->run != NULL)
        g_ptr_array_add (candidate->run->files, g_object_ref (candidate->file));
    }
  for (guint i = 0; content == TRC_CONTENT_EVENTS && i < runs->len; i++)
    add_nearest_stacks (runs->pdata[i], candidates);
  g_ptr_array_sort (runs, compare_runs);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&runs);
}

GFile *
trc_discover_debug_info (GFile *file, GCancellable *cancellable)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *relative = NULL;
  g_autoptr (GFile) debug_info = NULL;

  if (folder == NULL)
    return NULL;
  if (g_str_equal (name, "saved_model.pb") || g_str_equal (name, "saved_model.pbtxt"))
    relative = g_strdup ("debug/saved_model_debug_info.pb");
  else if (g_str_has_suffix (name, ".meta"))
    relative = g_strdup_printf ("%.*s.debug", (int) (strlen (name) - strlen (".meta")), name);
  else
    return NULL;

  debug_info = g_file_resolve_relative_path (folder, relative);
  return g_file_query_exists (debug_info, cancellable) ? g_steal_pointer (&debug_info) : NULL;
}
