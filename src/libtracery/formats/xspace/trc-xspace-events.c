/* SPDX-License-Identifier: MIT */

/* The second pass over XSpace lines: decodes each slice into its place in a track. */

#include "trc-xspace-private.h"

#include <glib/gi18n-lib.h>

#define SPECIAL_KEYS (TRC_KEY_BIT (TRC_KEY_ASYNC) | TRC_KEY_BIT (TRC_KEY_STEP_NAME))
#define RECENT_KINDS 1024
#define MAX_STEP_NAME 1024

typedef struct
{
  const TrcPlane *plane;
  guint64 id;
  guint32 kind;
} RecentKind;

typedef struct
{
  TrcWindow window;
  TrcArgs args;
  RecentKind recent[RECENT_KINDS]; /* spares the lock when a whole name table is lost */
  TrcDamage damage;
  guint64 n_clamped, n_nameless;
} Worker;

typedef struct
{
  TrcSurvey *survey;
  TrcImport *import;
  Worker *workers;

  /* Kinds that the name tables do not list. The lock also guards the string
   * pool and the devices' kinds. */
  GMutex lock;
  TrcIndex extra_keys;
  TrcIds extra_kinds;
} Work;

typedef struct
{
  guint64 id;
  gint64 offset_ps;
  gint64 duration_ps;
  gint64 n_runs;
  gboolean is_total;
  gboolean has_stats;
} Event;

/* A copy of kind `base` under another label, or with no `base` a kind of that name. */
static guint32
add_kind (Work *work, TrcDevice *device, guint32 base, const char *label, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&work->lock);
  TrcStrings *strings = work->import->store->strings;
  guint32 label_id = trc_strings_add_text (strings, label);
  guint32 label_key = trc_index_add (&work->extra_keys, trc_pair (base, label_id));
  guint32 key =
      trc_index_add (&work->extra_keys, trc_pair (TRC_MAX_KINDS + device->number, label_key));
  TrcKind kind;

  if (label_key == TRC_NONE || key == TRC_NONE || !trc_vec_extend (&work->extra_kinds, key + 1))
    {
      trc_set_memory_error (error);
      return TRC_NONE;
    }
  if (work->extra_kinds.data[key] == 0)
    {
      kind = base != TRC_NONE ? device->kinds.data[base] : trc_kind_make (strings, label_id, 0);
      kind.label = trc_strings_get (strings, label_id);
      if (!trc_device_add_kind (device, kind, error))
        return TRC_NONE;
      work->extra_kinds.data[key] = (guint32) device->kinds.len;
    }
  return work->extra_kinds.data[key] - 1;
}

static guint32
name_by_id (Work *work, Worker *worker, const TrcPlane *plane, guint64 id, GError **error)
{
  RecentKind *recent = &worker->recent[id % RECENT_KINDS];

  worker->n_nameless++;
  if (recent->plane != plane || recent->id != id)
    {
      g_autofree char *name = g_strdup_printf ("#%" G_GINT64_FORMAT, (gint64) id);

      *recent = (RecentKind){ plane, id, add_kind (work, plane->device, TRC_NONE, name, error) };
    }
  return recent->kind;
}

G_ALWAYS_INLINE static inline gboolean
decode_event (TrcWire wire, Event *event)
{
  TrcField field = { 0 };

  while (trc_wire_next (&wire, &field))
    if (field.tag == TRC_BYTES (4))
      event->has_stats = TRUE;
    else if (field.tag == TRC_VARINT (1))
      event->id = field.value;
    else if (field.tag == TRC_VARINT (2))
      {
        event->offset_ps = (gint64) field.value;
        event->is_total = FALSE;
      }
    else if (field.tag == TRC_VARINT (3))
      event->duration_ps = (gint64) field.value;
    else if (field.tag == TRC_VARINT (5))
      {
        event->n_runs = (gint64) field.value;
        event->is_total = TRUE;
      }
    else if (trc_field_number (&field) <= 5)
      return FALSE;
  return !wire.failed;
}

/* The few stats that shape the timeline are read now, if the plane has any. */
static gboolean
apply_stats (Work *work, Worker *worker, const TrcPlane *plane, guint64 *tag, GError **error)
{
  TrcDevice *device = plane->device;
  g_autofree char *step_name = NULL;
  guint32 kind = trc_tag_kind (*tag);
  gint64 async = kind < plane->is_async.len && plane->is_async.data[kind];

  trc_args_reset (&worker->args);
  if (trc_tag_offset (*tag) != TRC_NO_ARGS &&
      !device->decoder->read_event (device, &worker->window, trc_tag_offset (*tag), &worker->args,
                                    error))
    return FALSE;

  step_name = trc_args_dup_start (&worker->args, TRC_KEY_STEP_NAME, MAX_STEP_NAME);
  if (step_name != NULL && *step_name != '\0' &&
      (kind = add_kind (work, device, kind, step_name, error)) == TRC_NONE)
    return FALSE;

  *tag = trc_tag (kind, trc_tag_offset (*tag)) |
         (trc_args_integer_or (&worker->args, TRC_KEY_ASYNC, async) != 0 ? TRC_TAG_ASYNC : 0);
  return TRUE;
}

static gboolean
add_total (Worker *worker, TrcSlice *slice, const Event *event, guint64 tag)
{
  TrcAggregate total = { tag, MAX (event->n_runs, 0), MAX (event->duration_ps, 0) };

  total.self_ps = CLAMP (trc_args_integer_or (&worker->args, TRC_KEY_SELF_DURATION, total.total_ps),
                         0, total.total_ps);
  total.min_ps = trc_args_integer_or (&worker->args, TRC_KEY_MIN_DURATION, -1);
  return trc_vec_push (&slice->aggregates, total);
}

static gboolean
decode_slice (gsize index, guint worker_number, gpointer data, GError **error)
{
  Work *work = data;
  Worker *worker = &work->workers[worker_number];
  TrcSlice *slice = &work->survey->slices.data[index];
  const TrcLine line = work->survey->lines.data[slice->line];
  const TrcIdMap event_ids = line.plane->event_ids;
  const gboolean has_special = (line.plane->device->keys & SPECIAL_KEYS) != 0;
  const guint8 *bytes =
      trc_window_get (&worker->window, slice->start, slice->end - slice->start, error);
  /* A copy, so that writing an event cannot be taken to move the columns. */
  TrcTrack track = *line.track;
  const guint32 first = slice->first_event;
  guint32 count = 0;
  TrcField field = { 0 };
  TrcWire wire;

  if (bytes == NULL)
    return FALSE;

  wire = trc_wire (bytes, slice->end - slice->start);
  for (const guint8 *at = wire.pos; count < slice->n_events && trc_wire_next (&wire, &field);
       at = wire.pos)
    {
      guint64 offset = slice->start + (guint64) (at - bytes);
      Event event = { 0 };
      guint32 kind;
      guint64 tag;

      if (G_UNLIKELY (field.tag != TRC_BYTES (4)))
        continue;
      if (G_UNLIKELY (!decode_event (trc_wire_enter (&field), &event)))
        {
          trc_damage_add (&worker->damage, 1, offset);
          continue;
        }

      kind = trc_id_map_find (&event_ids, event.id);
      if (G_UNLIKELY (kind == TRC_NONE) &&
          (kind = name_by_id (work, worker, line.plane, event.id, error)) == TRC_NONE)
        return FALSE;

      tag = trc_tag (kind, event.has_stats ? offset : TRC_NO_ARGS);
      if (G_UNLIKELY (has_special || event.is_total))
        {
          if (!apply_stats (work, worker, line.plane, &tag, error))
            return FALSE;
          if (event.is_total && !add_total (worker, slice, &event, tag))
            return trc_fail_memory (error);
          if (event.is_total)
            continue;
        }

      event.offset_ps = trc_add (line.base_ps, event.offset_ps);
      if (G_UNLIKELY (!trc_clamp_span (&event.offset_ps, &event.duration_ps)))
        worker->n_clamped++;
      trc_track_set (&track, first + count, event.offset_ps, event.duration_ps, tag);
      count++;
    }
  slice->n_events = count;
  return trc_job_advance (work->import->job, 1, error);
}

gboolean
trc_xevents_decode (TrcSurvey *survey, TrcImport *import, GError **error)
{
  g_autofree Worker *workers = g_new0 (Worker, trc_count_workers ());
  Work work = { survey, import, workers };
  TrcDamage damage = { 0 };
  gboolean done;

  g_mutex_init (&work.lock);
  for (guint i = 0; i < trc_count_workers (); i++)
    workers[i].window.source = import->source;

  trc_job_begin_stage (import->job, 0.7, survey->slices.len);
  done = trc_parallel (survey->slices.len, decode_slice, &work, import->job->cancellable, error);

  for (Worker *worker = workers; worker < workers + trc_count_workers (); worker++)
    {
      trc_damage_add (&damage, worker->damage.count, worker->damage.first_offset);
      trc_import_warn_clamped (import, worker->n_clamped);
      trc_store_warn (import->store, "unknown-name", worker->n_nameless,
                      _ ("%s: events whose names are missing are shown by their ids"),
                      import->file_name);
      trc_window_clear (&worker->window);
      trc_args_clear (&worker->args);
    }
  trc_import_warn_damaged (import, damage);
  trc_index_clear (&work.extra_keys);
  trc_vec_clear (&work.extra_kinds);
  g_mutex_clear (&work.lock);
  return done;
}
