/* SPDX-License-Identifier: MIT */

#include "trc-load.h"

#include "dialects/xla/trc-xla.h"
#include "formats/common/trc-container.h"
#include "formats/frames/trc-dump.h"
#include "trc-discover.h"
#include "trc-recognise.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

/* The rest of the progress belongs to laying out the tracks. */
#define IMPORT_SHARE 0.75

TrcInput *
trc_input_new_for_file (GFile *file)
{
  TrcInput *input = g_atomic_rc_box_new0 (TrcInput);

  input->name = g_file_is_native (file) ? g_filename_display_name (g_file_peek_path (file))
                                        : g_file_get_parse_name (file);
  input->file = g_object_ref (file);
  return input;
}

TrcInput *
trc_input_new (const char *name, GBytes *bytes, GInputStream *stream)
{
  TrcInput *input = g_atomic_rc_box_new0 (TrcInput);

  input->name = g_strdup (name);
  input->bytes = bytes != NULL ? g_bytes_ref (bytes) : NULL;
  input->stream = stream != NULL ? g_object_ref (stream) : NULL;
  return input;
}

TrcInput *
trc_input_ref (TrcInput *input)
{
  return g_atomic_rc_box_acquire (input);
}

static void
clear_input (gpointer data)
{
  TrcInput *input = data;

  g_free (input->name);
  g_clear_object (&input->file);
  g_clear_pointer (&input->bytes, g_bytes_unref);
  g_clear_object (&input->stream);
  g_clear_pointer (&input->set, g_ptr_array_unref);
}

void
trc_input_unref (TrcInput *input)
{
  g_atomic_rc_box_release_full (input, clear_input);
}

void
trc_loaded_clear (TrcLoaded *loaded)
{
  g_clear_pointer (&loaded->store, trc_store_unref);
  g_clear_pointer (&loaded->debug, trc_store_unref);
  g_clear_pointer (&loaded->files, g_ptr_array_unref);
  g_clear_pointer (&loaded->debug_files, g_ptr_array_unref);
}

typedef struct
{
  TrcLoaded *loaded;
  TrcJob *job;
  const TrcLoadOptions *options;
  TrcStore *main_store; /* takes the diagnostics of the whole load */
  GPtrArray *inputs;    /* with folders replaced by their files */
  GHashTable *seen;     /* GFile */
} Load;

/* Takes the file that stands for `file`: a graph's debug info, or the first of a dump's set. */
static void
add_file (Load *load, GFile *file)
{
  g_autoptr (GPtrArray) set = trc_dump_list_files (file, load->job->cancellable);
  g_autoptr (GFile) debug_info = trc_discover_debug_info (file, load->job->cancellable);
  TrcInput *input;

  if (set != NULL)
    file = set->pdata[0];
  else if (debug_info != NULL)
    file = debug_info;
  if (!g_hash_table_add (load->seen, g_object_ref (file)))
    return;

  input = trc_input_new_for_file (file);
  input->set = g_steal_pointer (&set);
  g_ptr_array_add (load->inputs, input);
}

static gboolean
expand (Load *load, TrcInput *input, GError **error)
{
  g_autoptr (GFileInfo) info = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (GError) local_error = NULL;
  const TrcRun *newest;

  if (input->file == NULL)
    {
      g_ptr_array_add (load->inputs, trc_input_ref (input));
      return TRUE;
    }

  /* A mistyped path is the user's to mend, even among good ones. */
  info = g_file_query_info (input->file, G_FILE_ATTRIBUTE_STANDARD_TYPE, G_FILE_QUERY_INFO_NONE,
                            load->job->cancellable, &local_error);
  if (g_error_matches (local_error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return trc_fail (error, G_IO_ERROR_NOT_FOUND, "%s", g_strerror (ENOENT));
  if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_DIRECTORY)
    {
      add_file (load, input->file);
      return TRUE;
    }

  if ((runs = trc_discover_runs (input->file, load->job->cancellable, error)) == NULL)
    return FALSE;
  newest = runs->pdata[0];
  if (runs->len > 1)
    trc_store_warn (load->main_store, "newest-run", 1,
                    g_dngettext (GETTEXT_PACKAGE, "%s holds %u run; the newest was opened: %s",
                                 "%s holds %u runs; the newest was opened: %s", runs->len),
                    input->name, runs->len, newest->name);
  for (guint i = 0; i < newest->files->len; i++)
    add_file (load, newest->files->pdata[i]);
  return TRUE;
}

static TrcSource *
open_input (const TrcInput *input, GCancellable *cancellable, GError **error)
{
  if (input->bytes != NULL)
    return trc_source_new_for_bytes (input->bytes);
  if (input->stream != NULL)
    return trc_container_open_stream (input->stream, cancellable, error);
  return trc_container_open_file (input->file, cancellable, error);
}

static gboolean
has_events (const TrcStore *store, gsize first_device)
{
  for (gsize i = first_device; i < store->devices.len; i++)
    TRC_VEC_FOREACH (track, &store->devices.data[i]->tracks)
      if ((*track)->n_events > 0 || (*track)->aggregates.len > 0)
        return TRUE;
  return FALSE;
}

static gboolean
import_source (const TrcFormat *format, TrcImport *import, GError **error)
{
  TrcStore *store = import->store;
  gsize n_devices = store->devices.len, n_diagnostics = store->diagnostics.len;
  gsize n_ops = store->debug.ops.len, n_texts = store->debug.texts.len;
  guint n_hosts = store->hosts->len;
  gboolean done = format->import (import, error) && trc_stacks_check (store->stacks, error);

  if (done && format->content == TRC_CONTENT_EVENTS && import->is_cut &&
      !has_events (store, n_devices))
    done = trc_fail (error, G_IO_ERROR_PARTIAL_INPUT,
                     _ ("The file is truncated at byte %llu, before its first event"),
                     (unsigned long long) trc_source_get_size (import->source));

  if (!done)
    {
      trc_store_drop_hosts (store, n_hosts);
      trc_debug_truncate (&store->debug, n_ops, n_texts);
      store->diagnostics.len = n_diagnostics;
    }
  else if (*store->format == '\0' || (format->content == TRC_CONTENT_EVENTS && n_hosts == 0))
    store->format = format->id;
  return done;
}

static gboolean
import_input (Load *load, const TrcInput *input, GError **error)
{
  gboolean damaged = FALSE;
  g_autoptr (TrcSource) stored = open_input (input, load->job->cancellable, error);
  g_autoptr (TrcSource) source =
      stored != NULL ? trc_container_unwrap (stored, TRC_UNWRAP_ALL, load->job, &damaged, error)
                     : NULL;
  const TrcFormat *format =
      source != NULL ? trc_format_recognise (source, input->name, error) : NULL;
  TrcImport import = { load->loaded->store, load->job,   source,
                       input->file,         input->name, load->options->otlp_layout };
  GPtrArray *files = load->loaded->files;

  if (format == NULL)
    {
      if (damaged)
        g_prefix_error (error, "%s. ", _ ("The compressed data is damaged or truncated"));
      return FALSE;
    }
  if (format->content == TRC_CONTENT_STACKS)
    {
      import.store = load->loaded->debug;
      files = load->loaded->debug_files;
    }
  else if (load->options->only_stacks)
    return trc_fail (
        error, G_IO_ERROR_NOT_SUPPORTED,
        _ ("There are no stack frames here. Choose a SavedModel’s debug info or a debugger dump"));

  import.stored_size = trc_source_get_size (stored);
  g_clear_pointer (&stored, trc_source_unref);
  if (!import_source (format, &import, error))
    return FALSE;

  trc_import_warn_compression (&import, damaged);
  if (input->file != NULL)
    g_ptr_array_add (files, g_object_ref (input->file));
  for (guint i = 1; input->set != NULL && i < input->set->len; i++)
    g_ptr_array_add (files, g_object_ref (input->set->pdata[i]));
  return TRUE;
}

static gboolean
import_all (Load *load, GError **error)
{
  g_autoptr (GError) first_error = NULL;
  guint n_read = 0;

  for (guint i = 0; i < load->inputs->len; i++)
    {
      const TrcInput *input = load->inputs->pdata[i];
      g_autoptr (GError) local_error = NULL;

      load->job->scope = IMPORT_SHARE / load->inputs->len;
      if (import_input (load, input, &local_error))
        {
          n_read++;
          continue;
        }

      g_prefix_error (&local_error, "%s: ", input->name);
      if (local_error->code == G_IO_ERROR_CANCELLED || local_error->code == G_IO_ERROR_NO_SPACE)
        {
          g_propagate_error (error, g_steal_pointer (&local_error));
          return FALSE;
        }
      trc_strings_forget_failure (load->loaded->store->strings);
      trc_strings_forget_failure (load->loaded->debug->strings);
      trc_store_warn (load->main_store, "unreadable-file", 1, "%s", local_error->message);
      if (first_error == NULL)
        first_error = g_steal_pointer (&local_error);
    }

  if (n_read == 0)
    g_propagate_error (error, g_steal_pointer (&first_error));
  return n_read > 0;
}

gboolean
trc_load (GPtrArray *inputs,
          const TrcLoadOptions *options,
          TrcJob *job,
          TrcLoaded *loaded,
          GError **error)
{
  g_autoptr (GPtrArray) expanded =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_unref);
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref, NULL);
  Load load = { loaded, job, options, NULL, expanded, seen };

  if (inputs->len == 0)
    return trc_fail (error, G_IO_ERROR_INVALID_ARGUMENT, _ ("There is nothing to open"));

  *loaded = (TrcLoaded){ trc_store_new (), trc_store_new (),
                         g_ptr_array_new_with_free_func (g_object_unref),
                         g_ptr_array_new_with_free_func (g_object_unref) };
  loaded->store->dialect = &trc_dialect_xla;
  load.main_store = options->only_stacks ? loaded->debug : loaded->store;
  for (guint i = 0; i < inputs->len; i++)
    if (!expand (&load, inputs->pdata[i], error))
      {
        g_prefix_error (error, "%s: ", ((TrcInput *) inputs->pdata[i])->name);
        return FALSE;
      }
  if (!import_all (&load, error))
    return FALSE;

  job->scope = 1 - IMPORT_SHARE;
  return trc_store_finish (loaded->store, job, error) &&
         trc_store_finish (loaded->debug, job, error);
}
