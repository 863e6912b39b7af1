/* SPDX-License-Identifier: MIT */

/* Learns of the processes and threads from the forms and the metadata, and finds the dialect. */

#include "trc-chrome-private.h"

static const char *
get_text (const TrcChromeImporter *self, guint32 id)
{
  return trc_strings_get (self->strings, id);
}

/* Without a sort index it goes by its id, and last if that is no number. */
static TrcChromeOwner
make_owner (const TrcChromeImporter *self, guint32 id)
{
  TrcChromeOwner owner = { .id = id, .sort_index = G_MAXINT64, .row = TRC_NONE, .whole = TRC_NONE };
  const char *text = get_text (self, id);
  guint64 bits;

  owner.is_number =
      trc_json_to_integer (&(TrcJsonValue){ .text = text, .size = strlen (text) }, &bits);
  if (owner.is_number)
    owner.sort_index = (gint64) bits;
  return owner;
}

/* Gives TRC_NONE when memory has run out. */
static guint32
ensure_thread (TrcChromeImporter *self, guint32 pid, guint32 tid)
{
  guint32 process = trc_index_add (&self->process_keys, pid);
  guint32 thread = trc_index_add (&self->thread_keys, trc_pair (pid, tid));

  if (process == TRC_NONE || thread == TRC_NONE)
    return TRC_NONE;
  if (process == self->processes.len && !trc_vec_push (&self->processes, make_owner (self, pid)))
    return TRC_NONE;
  if (thread == self->threads.len && !trc_vec_push (&self->threads, make_owner (self, tid)))
    return TRC_NONE;

  self->threads.data[thread].process = process;
  return thread;
}

static gboolean
use_form (TrcChromeImporter *self, const TrcChromeForms *forms, TrcChromeForm *form)
{
  const char *text = forms->bytes.data + form->first_byte;

  for (guint i = 0; i < TRC_N_TEXTS; i++)
    {
      form->texts[i] = trc_chrome_add_text (self->strings, text, form->sizes[i]);
      if (form->texts[i] == TRC_NONE)
        return FALSE;
      text += form->sizes[i];
    }
  form->thread = ensure_thread (self, form->texts[TRC_TEXT_PID], form->texts[TRC_TEXT_TID]);
  if (form->thread == TRC_NONE)
    return FALSE;
  return trc_vec_push (&self->forms, form);
}

static void
take_name (TrcChromeImporter *self, TrcChromeOwner *owner)
{
  const TrcArg *arg = trc_args_find_name (&self->args, "name");
  g_autofree char *name = arg != NULL ? trc_arg_to_text (arg) : g_strdup ("");

  if (*g_strstrip (name) != '\0')
    owner->name = trc_strings_add_text (self->strings, name);
}

static void
take_sort_index (TrcChromeImporter *self, TrcChromeOwner *owner)
{
  const TrcArg *arg = trc_args_find_name (&self->args, "sort_index");

  if (arg != NULL)
    trc_arg_to_integer (arg, &owner->sort_index);
}

/* An export spreads a track whose events do not nest over several threads. */
static void
take_whole (TrcChromeImporter *self, TrcChromeOwner *thread, guint32 pid)
{
  const TrcArg *arg = trc_args_find_name (&self->args, "continues");
  g_autofree char *tid = NULL;

  if (arg == NULL || !self->host->is_export)
    return;

  tid = trc_arg_to_text (arg);
  thread->whole =
      trc_index_find (&self->thread_keys, trc_pair (pid, trc_strings_find (self->strings, tid)));
}

/* An export of several hosts has both names in that of a process, and each by itself too. */
static void
take_host (TrcChromeImporter *self, TrcChromeOwner *process)
{
  const TrcArg *host = trc_args_find_name (&self->args, "host");
  const TrcArg *device = trc_args_find_name (&self->args, "device");
  g_autofree char *host_name = NULL;
  g_autofree char *device_name = NULL;

  if (host == NULL || device == NULL || !self->host->is_export)
    return;

  host_name = trc_arg_to_text (host);
  device_name = trc_arg_to_text (device);
  process->host_name = trc_strings_add_text (self->strings, host_name);
  process->name = trc_strings_add_text (self->strings, device_name);
}

static gboolean
read_long_name (TrcChromeImporter *self, TrcChromeForm *form, guint64 place, GError **error)
{
  g_autofree char *text = NULL;
  const TrcArg *arg;

  if (!self->host->is_export || form->texts[TRC_TEXT_ID] == 0 || place == TRC_NO_ARGS)
    return TRUE;

  trc_args_reset (&self->args);
  if (!trc_chrome_read_args (self->tables, &self->window, place, &self->args, error))
    return FALSE;

  arg = trc_args_find_name (&self->args, "long_name");
  if (arg == NULL)
    return TRUE;

  text = trc_arg_to_text (arg);
  form->long_name = trc_strings_add_text (self->strings, text);
  return TRUE;
}

static gboolean
read_metadata (TrcChromeImporter *self, const TrcChromeForm *form, guint64 place, GError **error)
{
  const char *what = get_text (self, form->texts[TRC_TEXT_NAME]);
  TrcChromeOwner *thread = &self->threads.data[form->thread];
  TrcChromeOwner *process = &self->processes.data[thread->process];

  if (place == TRC_NO_ARGS)
    return TRUE;

  trc_args_reset (&self->args);
  if (!trc_chrome_read_args (self->tables, &self->window, place, &self->args, error))
    return FALSE;

  if (g_str_equal (what, "process_name"))
    {
      take_name (self, process);
      take_host (self, process);
    }
  else if (g_str_equal (what, "thread_name"))
    {
      take_name (self, thread);
      take_whole (self, thread, process->id);
    }
  else if (g_str_equal (what, "process_sort_index"))
    take_sort_index (self, process);
  else if (g_str_equal (what, "thread_sort_index"))
    take_sort_index (self, thread);
  return TRUE;
}

/* Counts the rows of each form, and takes in the metadata. */
static gboolean
survey_slice (TrcChromeImporter *self, const TrcChromeSlice *slice, GError **error)
{
  TRC_VEC_FOREACH (row, &slice->rows)
    {
      TrcChromeForm *form = trc_chrome_get_form (slice, row);

      if (G_UNLIKELY (form->count == 0) && !use_form (self, slice->forms, form))
        return trc_fail_memory (error);
      if (form->phase == TRC_PHASE_METADATA && !read_metadata (self, form, row->place, error))
        return FALSE;
      if (form->count == 0 && !read_long_name (self, form, row->place, error))
        return FALSE;
      form->count++;
    }
  return !g_cancellable_set_error_if_cancelled (self->import->job->cancellable, error);
}

typedef TRC_VEC (const char *) Texts;

/* These give FALSE when memory has run out. */
static gboolean
list_process_names (const TrcChromeImporter *self, Texts *names)
{
  TRC_VEC_FOREACH (process, &self->processes)
    if (!trc_vec_push (names, get_text (self, process->name)))
      return FALSE;
  return trc_vec_push (names, NULL);
}

static gboolean
list_categories (const TrcChromeImporter *self, Texts *categories)
{
  g_auto (TrcIndex) ids = { 0 };

  TRC_VEC_FOREACH (form, &self->forms)
    if (trc_index_add (&ids, (*form)->texts[TRC_TEXT_CATEGORY]) == TRC_NONE)
      return FALSE;

  TRC_VEC_FOREACH (id, &ids.keys)
    if (!trc_vec_push (categories, get_text (self, (guint32) *id)))
      return FALSE;
  return trc_vec_push (categories, NULL);
}

static gboolean
choose_dialect (TrcChromeImporter *self, GError **error)
{
  trc_autovec Texts names = { 0 };
  trc_autovec Texts categories = { 0 };
  TrcRecording recording = { .header = &self->host->header };

  if (!list_process_names (self, &names) || !list_categories (self, &categories))
    return trc_fail_memory (error);

  recording.process_names = names.data;
  recording.categories = categories.data;
  self->host->dialect = self->import->choose_dialect (&recording);
  trc_chrome_tables_add_keys (self->tables, self->host->dialect->keys);
  trc_chrome_tables_add_keys (self->tables, trc_format_keys);
  return TRUE;
}

static TrcHost *
add_host (TrcChromeImporter *self)
{
  TrcImport *import = self->import;
  TrcHost *host = trc_store_add_host (import->store, import->file_name, import->source);

  host->start_ns = self->host->start_ns;
  host->dialect = self->host->dialect;
  host->is_export = TRUE;
  return host;
}

static gboolean
assign_hosts (TrcChromeImporter *self, GError **error)
{
  GPtrArray *hosts = self->import->store->hosts;
  g_auto (TrcIndex) names = { 0 };

  TRC_VEC_FOREACH (process, &self->processes)
    {
      guint32 number;

      process->host = self->host;
      if (process->host_name == 0)
        continue;

      number = trc_index_add (&names, process->host_name);
      if (number == TRC_NONE)
        return trc_fail_memory (error);
      if (!trc_import_check_counts (names.keys.len, 0, error))
        return FALSE;

      number += self->host->number;
      process->host = number < hosts->len ? hosts->pdata[number] : add_host (self);
      process->host->name = get_text (self, process->host_name);
    }
  return TRUE;
}

gboolean
trc_chrome_survey (TrcChromeImporter *self, GError **error)
{
  TRC_VEC_FOREACH (slice, &self->scan.slices)
    if (!survey_slice (self, slice, error))
      return FALSE;

  if (!choose_dialect (self, error))
    return FALSE;
  return assign_hosts (self, error);
}
