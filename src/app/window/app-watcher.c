/* SPDX-License-Identifier: MIT */

#include "app-watcher.h"

#include "core/app-job.h"

#define MAX_MONITORS 1024

/* A recorder makes folders first and its file a while later, out of sight of
 * any monitor. So each new entry sets off a few searches, ever further apart. */
#define FIRST_DELAY_MS 500
#define LAST_DELAY_MS 128000

struct _AppWatcher
{
  AppOutdatedFunc outdated;
  gpointer owner;
  GFile *folder;
  GHashTable *monitors; /* by file */

  AppJob job;
  guint timeout_id;
  guint delay_ms;
  char *newest; /* identifies the newest run, once that is known */
};

static gpointer
find_runs (AppInput *input, GCancellable *cancellable, GError **error)
{
  return tracery_run_find_all (input->object, cancellable, error);
}

static void schedule_search (AppWatcher *self, guint delay_ms);

static void
on_runs_found (gpointer owner, gpointer runs, const AppInput *input, const GError *error)
{
  AppWatcher *self = owner;
  g_autoptr (TraceryRun) run = runs != NULL ? g_list_model_get_item (runs, 0) : NULL;
  g_autofree char *before = g_steal_pointer (&self->newest);

  self->newest = run == NULL
                     ? g_strdup (before != NULL ? before : "")
                     : g_strdup_printf ("%s %" G_GINT64_FORMAT " %u", tracery_run_get_name (run),
                                        tracery_run_get_time_ns (run),
                                        g_list_model_get_n_items (tracery_run_get_files (run)));
  if (before != NULL && !g_str_equal (before, self->newest))
    self->outdated (self->owner, TRUE);
  else if (self->delay_ms > 0 && self->delay_ms < LAST_DELAY_MS && self->timeout_id == 0)
    schedule_search (self, 2 * self->delay_ms);
}

static void
search (gpointer data)
{
  AppWatcher *self = data;

  self->timeout_id = 0;
  app_job_start (&self->job, self, find_runs, on_runs_found, &(AppInput){ .object = self->folder });
}

static void
schedule_search (AppWatcher *self, guint delay_ms)
{
  g_clear_handle_id (&self->timeout_id, g_source_remove);
  self->delay_ms = delay_ms;
  self->timeout_id = g_timeout_add_once (delay_ms, search, self);
}

static void
on_folder_changed (AppWatcher *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CREATED)
    schedule_search (self, FIRST_DELAY_MS);
}

static void
on_file_changed (AppWatcher *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    self->outdated (self->owner, FALSE);
}

static void
add_monitor (AppWatcher *self, GFile *file, gboolean is_folder)
{
  GFileMonitor *monitor;

  if (g_hash_table_size (self->monitors) >= MAX_MONITORS ||
      g_hash_table_contains (self->monitors, file) || !g_file_is_native (file))
    return;
  monitor = is_folder ? g_file_monitor_directory (file, G_FILE_MONITOR_NONE, NULL, NULL)
                      : g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (monitor == NULL)
    return;
  g_signal_connect_swapped (
      monitor, "changed", is_folder ? G_CALLBACK (on_folder_changed) : G_CALLBACK (on_file_changed),
      self);
  g_hash_table_insert (self->monitors, g_object_ref (file), monitor);
}

static void
add_folders_above (AppWatcher *self, GFile *file)
{
  g_autoptr (GFile) below = g_object_ref (file);

  while (g_file_has_prefix (below, self->folder))
    {
      g_autoptr (GFile) parent = g_file_get_parent (below);

      add_monitor (self, parent, TRUE);
      g_set_object (&below, parent);
    }
}

static void
free_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

AppWatcher *
app_watcher_new (TraceryDocument *document, GFile *folder, AppOutdatedFunc outdated, gpointer owner)
{
  GListModel *files = tracery_document_get_files (document);
  AppWatcher *self = g_new0 (AppWatcher, 1);

  self->outdated = outdated;
  self->owner = owner;
  self->monitors =
      g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref, free_monitor);
  g_set_object (&self->folder, folder);

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      add_monitor (self, file, FALSE);
      if (folder != NULL)
        add_folders_above (self, file);
    }
  if (folder != NULL)
    search (self);
  return self;
}

void
app_watcher_free (AppWatcher *self)
{
  app_job_cancel (&self->job);
  g_clear_handle_id (&self->timeout_id, g_source_remove);
  g_hash_table_unref (self->monitors);
  g_clear_object (&self->folder);
  g_free (self->newest);
  g_free (self);
}
