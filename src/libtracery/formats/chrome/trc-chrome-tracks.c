/* SPDX-License-Identifier: MIT */

/* From pids, tids and metadata to devices, tracks and kinds, in the order of their first use. */

#include "trc-chrome-private.h"

#include "base/trc-sort.h"

static const char *
get_text (const TrcChromeImporter *self, guint32 id)
{
  return trc_strings_get (self->strings, id);
}

static gboolean
parse_integer (const char *text, gint64 *value)
{
  TrcJsonValue number = { .text = text, .size = strlen (text) };
  guint64 bits;

  if (!trc_json_to_integer (&number, &bits))
    return FALSE;
  *value = (gint64) bits;
  return TRUE;
}

/* Without a sort index it goes by its id, and last if that is no number. */
static TrcChromeOwner
make_owner (const TrcChromeImporter *self, guint32 id)
{
  TrcChromeOwner owner = { .id = id, .sort_index = G_MAXINT64, .row = TRC_NONE };

  parse_integer (get_text (self, id), &owner.sort_index);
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
  const TrcArg *arg = trc_chrome_find_arg (&self->args, "name");
  g_autofree char *name = arg != NULL ? trc_arg_to_text (arg) : g_strdup ("");

  if (*g_strstrip (name) != '\0')
    owner->name = trc_strings_add_text (self->strings, name);
}

static void
take_sort_index (TrcChromeImporter *self, TrcChromeOwner *owner)
{
  const TrcArg *arg = trc_chrome_find_arg (&self->args, "sort_index");

  if (arg != NULL)
    trc_arg_to_integer (arg, &owner->sort_index);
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
    take_name (self, process);
  else if (g_str_equal (what, "thread_name"))
    take_name (self, thread);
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
      form->count++;
    }
  return !g_cancellable_set_error_if_cancelled (self->import->job->cancellable, error);
}

static TrcDevice *
add_device (TrcChromeImporter *self, guint32 name, gint64 sort_index, GError **error)
{
  TrcStore *store = self->import->store;
  TrcDevice *device;

  if (!trc_import_check_counts (store->devices.len - self->first_device + 1, 0, error))
    return NULL;
  device = trc_store_add_device (store, self->host, get_text (self, name), error);
  if (device == NULL)
    return NULL;

  device->decoder = &trc_chrome_decoder;
  device->tables = g_atomic_rc_box_acquire (self->tables);
  device->key = trc_sort_key (sort_index);
  device->keys = G_MAXUINT64;
  return device;
}

static TrcDevice *
ensure_named_device (TrcChromeImporter *self, const char *name, GError **error)
{
  guint32 name_id = trc_strings_add_text (self->strings, name);
  guint32 number = trc_index_add (&self->device_keys, name_id);

  if (number == TRC_NONE || !trc_vec_extend (&self->devices, (gsize) number + 1))
    {
      trc_set_memory_error (error);
      return NULL;
    }
  if (self->devices.data[number] == NULL)
    self->devices.data[number] = add_device (self, name_id, 0, error);
  return self->devices.data[number];
}

static char *
place_events (TrcChromeImporter *self, const char *category, const char *pid)
{
  static const char *const gpu[] = { "kernel", "Kernel", "gpu_memcpy", "Memcpy", "gpu_memset", "Memset", "gpu_user_annotation", "cuda_sync", "cuda_profiler_range", NULL };
  if (trc_chrome_find_arg (&self->scan.header, "schemaVersion") == NULL && trc_chrome_find_arg (&self->scan.header, "distributedInfo") == NULL && trc_strings_find (self->strings, "cpu_op") == TRC_NONE)
    return NULL;
  return g_strv_contains (gpu, category) ? g_strconcat ("/device:GPU:", pid, NULL) : g_strdup ("/host:CPU");
}

TrcDevice *
trc_chrome_ensure_device (TrcChromeImporter *self, const TrcChromeForm *form, GError **error)
{
  TrcChromeOwner *process = &self->processes.data[self->threads.data[form->thread].process];
  const char *pid = get_text (self, process->id);
  g_autofree char *name = place_events (self, get_text (self, form->texts[TRC_TEXT_CATEGORY]), pid);

  if (name != NULL)
    return ensure_named_device (self, name, error);

  if (process->name == 0)
    process->name = trc_strings_printf (self->strings, "Process %s", pid);
  if (process->device == NULL)
    process->device = add_device (self, process->name, process->sort_index, error);
  return process->device;
}

static const char *
name_track (TrcChromeImporter *self, const TrcDevice *device, const TrcChromeOwner *thread)
{
  const char *tid = get_text (self, thread->id);
  gint64 number;

  if (thread->name != 0)
    return get_text (self, thread->name);
  if (!parse_integer (tid, &number))
    return tid;
  return get_text (self,
                   trc_strings_printf (self->strings, "%s %s",
                                       device->type == TRC_DEVICE_GPU ? "stream" : "thread", tid));
}

static gboolean
assign_track (TrcChromeImporter *self, TrcChromeForm *form, TrcDevice *device, GError **error)
{
  TrcChromeOwner *thread = &self->threads.data[form->thread];
  TrcChromeTrack *row;

  form->row = trc_index_add (&self->track_keys, trc_pair (device->number, form->thread));
  if (form->row == TRC_NONE || !trc_vec_extend (&self->tracks, (gsize) form->row + 1))
    return trc_fail_memory (error);
  if (!trc_import_check_counts (0, self->tracks.len, error))
    return FALSE;

  thread->row = MIN (thread->row, form->row);
  row = &self->tracks.data[form->row];
  row->n_events += form->count;
  if (row->track == NULL)
    row->track =
        trc_device_add_track (device, name_track (self, device, thread), thread->sort_index, error);
  return row->track != NULL;
}

static gboolean
assign_kind (TrcChromeImporter *self, TrcChromeForm *form, TrcDevice *device, GError **error)
{
  guint32 name = form->texts[TRC_TEXT_NAME];
  guint32 category = form->texts[TRC_TEXT_CATEGORY];
  guint32 names = trc_index_add (&self->name_keys, trc_pair (name, category));
  guint32 number = trc_index_add (&self->kind_keys, trc_pair (device->number, names));
  TrcKind kind;

  if (names == TRC_NONE || number == TRC_NONE)
    return trc_fail_memory (error);
  if (number < self->kinds.len)
    {
      form->kind = self->kinds.data[number];
      return TRUE;
    }

  form->kind = (guint32) device->kinds.len;
  if (!trc_vec_push (&self->kinds, form->kind))
    return trc_fail_memory (error);

  kind = trc_kind_make (self->strings, name, 0);
  kind.args_offset = category;
  return trc_device_add_kind (device, kind, error);
}

static gboolean
assign_form (TrcChromeImporter *self, TrcChromeForm *form, GError **error)
{
  TrcDevice *device = trc_chrome_ensure_device (self, form, error);

  if (device == NULL)
    return FALSE;
  if (!assign_track (self, form, device, error))
    return FALSE;
  return assign_kind (self, form, device, error);
}

gboolean
trc_chrome_make_tracks (TrcChromeImporter *self, GError **error)
{
  TrcStore *store = self->import->store;

  TRC_VEC_FOREACH (slice, &self->scan.slices)
    if (!survey_slice (self, slice, error))
      return FALSE;

  TRC_VEC_FOREACH (form, &self->forms)
    if (trc_phase_starts_event ((*form)->phase) && !assign_form (self, *form, error))
      return FALSE;

  TRC_VEC_FOREACH (row, &self->tracks)
    if (!trc_track_allocate (row->track, row->n_events, error))
      return FALSE;

  for (gsize i = self->first_device; i < store->devices.len; i++)
    trc_device_sort_tracks (store->devices.data[i]);
  return TRUE;
}
