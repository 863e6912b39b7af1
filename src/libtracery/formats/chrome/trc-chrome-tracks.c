/* SPDX-License-Identifier: MIT */

/* From processes, threads and forms to devices, tracks and kinds, in the order of their first use.
 */

#include "trc-chrome-private.h"

#include "base/trc-sort.h"

static const char *
get_text (const TrcChromeImporter *self, guint32 id)
{
  return trc_strings_get (self->strings, id);
}

static TrcDevice *
add_device (TrcChromeImporter *self,
            const TrcHost *host,
            guint32 name,
            gint64 sort_index,
            GError **error)
{
  TrcStore *store = self->import->store;
  TrcDevice *device;

  if (!trc_import_check_counts (store->devices.len - self->first_device + 1, 0, error))
    return NULL;
  device = trc_store_add_device (store, host, get_text (self, name), error);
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
    self->devices.data[number] = add_device (self, self->host, name_id, 0, error);
  return self->devices.data[number];
}

static TrcDevice *
ensure_own_device (TrcChromeImporter *self, TrcChromeOwner *process, GError **error)
{
  if (process->name == 0)
    process->name = trc_strings_printf (self->strings, "Process %s", get_text (self, process->id));
  if (process->device == NULL)
    process->device = add_device (self, process->host, process->name, process->sort_index, error);
  return process->device;
}

gboolean
trc_chrome_place_form (TrcChromeImporter *self, TrcChromeForm *form, GError **error)
{
  const TrcDialect *dialect = self->host->dialect;
  TrcChromeOwner *process = &self->processes.data[self->threads.data[form->thread].process];
  TrcPlacement placement;

  if (form->device != NULL)
    return TRUE;

  /* The processes of an export are devices already. */
  if (dialect->place_events == NULL || self->host->is_export)
    {
      form->device = ensure_own_device (self, process, error);
      return form->device != NULL;
    }

  placement = dialect->place_events (get_text (self, form->texts[TRC_TEXT_CATEGORY]),
                                     get_text (self, process->id));
  form->is_stream = placement.is_stream;
  form->device = ensure_named_device (self, placement.device, error);
  g_free (placement.device);
  return form->device != NULL;
}

static const char *
name_track (TrcChromeImporter *self, const TrcChromeForm *form, const TrcChromeOwner *thread)
{
  const char *word = form->is_stream ? "stream" : "thread";
  const char *tid = get_text (self, thread->id);

  if (thread->name != 0 || self->host->is_export)
    return get_text (self, thread->name);
  if (!thread->is_number)
    return tid;
  return get_text (self, trc_strings_printf (self->strings, "%s %s", word, tid));
}

static gboolean
assign_track (TrcChromeImporter *self, TrcChromeForm *form, GError **error)
{
  TrcDevice *device = form->device;
  TrcChromeOwner *thread = &self->threads.data[form->thread];
  guint32 whole = thread->whole != TRC_NONE ? thread->whole : form->thread;
  TrcChromeTrack *row;

  form->row = trc_index_add (&self->track_keys, trc_pair (device->number, whole));
  if (form->row == TRC_NONE || !trc_vec_extend (&self->tracks, (gsize) form->row + 1))
    return trc_fail_memory (error);
  if (!trc_import_check_counts (0, self->tracks.len, error))
    return FALSE;

  thread->row = MIN (thread->row, form->row);
  row = &self->tracks.data[form->row];
  row->n_events += form->count;
  if (row->track == NULL)
    row->track =
        trc_device_add_track (device, name_track (self, form, thread), thread->sort_index, error);
  return row->track != NULL;
}

static gboolean
assign_kind (TrcChromeImporter *self, TrcChromeForm *form, GError **error)
{
  TrcDevice *device = form->device;
  guint32 name = form->texts[TRC_TEXT_NAME];
  guint32 category = form->texts[TRC_TEXT_CATEGORY];
  guint32 short_names = trc_index_add (&self->name_keys, trc_pair (name, category));
  guint32 names = trc_index_add (&self->long_name_keys, trc_pair (short_names, form->long_name));
  guint32 number = trc_index_add (&self->kind_keys, trc_pair (device->number, names));
  TrcKind kind;

  if (short_names == TRC_NONE || names == TRC_NONE || number == TRC_NONE)
    return trc_fail_memory (error);
  if (number < self->kinds.len)
    {
      form->kind = self->kinds.data[number];
      return TRUE;
    }

  form->kind = (guint32) device->kinds.len;
  if (!trc_vec_push (&self->kinds, form->kind))
    return trc_fail_memory (error);

  kind = trc_kind_make (self->strings, form->long_name, name);
  kind.category = get_text (self, category);
  kind.args_offset = category;
  return trc_device_add_kind (device, kind, error);
}

static gboolean
assign_form (TrcChromeImporter *self, TrcChromeForm *form, GError **error)
{
  if (!trc_chrome_place_form (self, form, error))
    return FALSE;
  if (!assign_track (self, form, error))
    return FALSE;
  return assign_kind (self, form, error);
}

gboolean
trc_chrome_make_tracks (TrcChromeImporter *self, GError **error)
{
  TrcStore *store = self->import->store;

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
