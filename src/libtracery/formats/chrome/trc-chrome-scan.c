/* SPDX-License-Identifier: MIT */

/* Scans the array of entries. Each slice guesses where its first entry begins. A guess holds if
 * the slice before ends just there; otherwise the slice is scanned again from the true place. */

#include "trc-chrome-private.h"

#define BETWEEN_ENTRIES "},{"
#define MAX_GUESSES 64
#define MAX_GAP 32

typedef struct
{
  TrcChromeScan *scan;
  guint64 offset; /* of the first slice */
} Slicing;

static gboolean
read_entry (TrcJsonFile *file, guint64 offset, TrcChromeEntry *entry)
{
  do
    trc_chrome_read_entry (&file->json, entry);
  while (trc_json_file_retry (file, offset));
  return file->json.state == TRC_JSON_GOOD;
}

/* Stops at the next place that looks like an entry: one that is whole and has a phase or, with
 * `may_be_broken`, one that is not whole. Lists of objects among the arguments are neither. */
static gboolean
find_entry (TrcJsonFile *file, guint64 end_offset, gboolean may_be_broken)
{
  for (guint64 i = 0; may_be_broken || i < MAX_GUESSES; i++)
    {
      TrcChromeEntry entry;
      guint64 offset;
      gboolean is_whole;

      if (!trc_json_file_find (file, BETWEEN_ENTRIES, end_offset))
        break;

      offset = trc_json_file_tell (file);
      is_whole = read_entry (file, offset, &entry);
      trc_json_file_seek (file, offset);
      if (is_whole ? entry.phase != TRC_PHASE_NONE : may_be_broken)
        return TRUE;
    }
  return FALSE;
}

/* After the last entry, which is broken: stops at the bracket that seems to close the array. */
static gboolean
find_array_end (TrcJsonFile *file)
{
  while (trc_json_file_find (file, "}]", G_MAXUINT64))
    {
      guint64 offset = trc_json_file_tell (file);
      int next;

      file->json.pos++;
      next = trc_json_file_peek (file);
      if (next == '}')
        {
          file->json.pos++;
          next = trc_json_file_peek (file) == TRC_JSON_END ? TRC_JSON_END : '}';
        }
      if (next == TRC_JSON_END || next == ',')
        {
          trc_json_file_seek (file, offset);
          return TRUE;
        }
    }
  return FALSE;
}

static void
recover (TrcJsonFile *file, guint64 offset)
{
  trc_json_file_seek (file, offset);
  if (find_entry (file, G_MAXUINT64, TRUE))
    return;

  trc_json_file_seek (file, offset);
  if (!find_array_end (file))
    trc_json_file_seek (file, trc_source_get_size (file->window->source));
}

static gboolean
has_arguments (const TrcJsonValue *args)
{
  TrcJson json = trc_json (args->text, args->size);

  if (args->type != TRC_JSON_OBJECT)
    return args->type != TRC_JSON_ABSENT;

  json.pos++;
  return trc_json_peek (&json) != '}';
}

static gboolean
read_times (const TrcChromeEntry *entry, TrcChromeRow *row)
{
  TrcDecimal time, duration;

  if (entry->phase == TRC_PHASE_METADATA)
    return TRUE;
  if (!trc_json_to_decimal (&entry->time, &time))
    return FALSE;

  row->time_us = time.whole;
  row->time_ps = time.millionths;
  if (entry->phase != TRC_PHASE_COMPLETE)
    return TRUE;
  if (!trc_json_to_decimal (&entry->duration, &duration))
    return FALSE;

  row->duration_ps = trc_add (trc_multiply (duration.whole, 1000000), duration.millionths);
  return TRUE;
}

static gboolean
has_id (TrcPhase phase)
{
  return phase == TRC_PHASE_ASYNC_BEGIN ||
         (phase >= TRC_PHASE_ASYNC_END && phase <= TRC_PHASE_FLOW_FINISH);
}

/* Gives FALSE when memory has run out. */
static gboolean
add_entry (TrcChromeSlice *slice,
           const TrcJsonFile *file,
           const TrcChromeEntry *entry,
           guint64 offset)
{
  TrcChromeRow row = { .place = TRC_NO_ARGS };

  if (entry->phase == TRC_PHASE_NONE)
    return TRUE;
  if (entry->phase == TRC_PHASE_UNSUPPORTED)
    {
      slice->n_unsupported++;
      return TRUE;
    }
  if (!read_times (entry, &row))
    {
      trc_damage_add (&slice->damage, 1, offset);
      return TRUE;
    }

  if (has_id (entry->phase))
    row.id = trc_chrome_hash_id (&entry->texts[TRC_TEXT_ID]);
  if (has_arguments (&entry->args))
    row.place = trc_json_file_locate (file, entry->args.text);
  if (entry->args.type == TRC_JSON_STRING)
    row.place--;

  row.form = trc_chrome_forms_add (slice->forms, entry);
  if (row.form == TRC_NONE)
    return FALSE;
  return trc_vec_push (&slice->rows, row);
}

/* Passes a value that stands in an entry's place, such as a null. */
static gboolean
pass_stray_value (TrcJsonFile *file)
{
  TrcJsonValue value;

  if (!trc_json_file_read (file, &value))
    return FALSE;
  return trc_json_file_peek (file) == ',';
}

static void
lose_entry (TrcChromeSlice *slice, TrcJsonFile *file, guint64 offset)
{
  TrcJsonState state = file->json.state;

  if (state == TRC_JSON_CUT || state == TRC_JSON_FAILED)
    {
      slice->state = TRC_SLICE_CUT;
      return;
    }
  trc_damage_add (state == TRC_JSON_TOO_DEEP || state == TRC_JSON_TOO_LONG ? &slice->excess
                                                                           : &slice->damage,
                  1, offset);
  recover (file, offset);
}

/* Reads from the cursor up to the first entry at or after `end_offset`. */
static gboolean
scan_slice (TrcChromeSlice *slice, TrcJsonFile *file, guint64 end_offset, GError **error)
{
  slice->start = trc_json_file_tell (file);
  while (slice->state == TRC_SLICE_UNREAD)
    {
      int byte = trc_json_file_peek (file);
      guint64 offset = trc_json_file_tell (file);
      TrcChromeEntry entry;

      if (byte == ',')
        file->json.pos++;
      else if (byte == '{' && offset >= end_offset)
        slice->state = TRC_SLICE_OPEN;
      else if (byte == '{' && read_entry (file, offset, &entry))
        {
          if (!add_entry (slice, file, &entry, offset))
            return trc_fail_memory (error);
        }
      else if (byte == ']')
        {
          file->json.pos++;
          slice->state = TRC_SLICE_CLOSED;
        }
      else if (byte == TRC_JSON_END)
        slice->state = TRC_SLICE_ENDED;
      else if (byte != '{' && pass_stray_value (file))
        trc_damage_add (&slice->damage, 1, offset);
      else
        lose_entry (slice, file, offset);
    }
  slice->end = trc_json_file_tell (file);
  return trc_json_file_check (file, error);
}

static guint64
get_slice_end (const Slicing *slicing, gsize index)
{
  return slicing->offset + (index + 1) * slicing->scan->slice_size;
}

/* The brace that ends the entry before may lie a little before the slice. */
static gboolean
guess_start (TrcJsonFile *file, guint64 offset, guint64 end_offset)
{
  trc_json_file_seek (file, offset - MIN (offset, MAX_GAP));
  while (find_entry (file, end_offset, FALSE))
    if (trc_json_file_tell (file) >= offset)
      return TRUE;
  return FALSE;
}

static gboolean
guess_slice (gsize index, guint worker, gpointer data, GError **error)
{
  const Slicing *slicing = data;
  TrcChromeScan *scan = slicing->scan;
  TrcWindow *window = &scan->workers[worker].window;
  g_auto (TrcJsonFile) file = TRC_JSON_FILE_INIT (window, scan->job->cancellable);
  TrcChromeSlice slice = { .forms = &scan->workers[worker].forms };
  guint64 end_offset = get_slice_end (slicing, index);
  gboolean done;

  if (index == 0)
    trc_json_file_seek (&file, slicing->offset);
  else if (!guess_start (&file, end_offset - scan->slice_size, end_offset))
    return trc_json_file_check (&file, error);

  done = scan_slice (&slice, &file, end_offset, error);
  scan->slices.data[index] = slice;
  if (!done)
    return FALSE;
  return trc_job_advance (scan->job, scan->slice_size, error);
}

static gboolean
scan_again (const Slicing *slicing, gsize index, guint64 offset, GError **error)
{
  TrcChromeScan *scan = slicing->scan;
  TrcChromeSlice *slice = &scan->slices.data[index];
  g_auto (TrcJsonFile) file = TRC_JSON_FILE_INIT (&scan->workers->window, scan->job->cancellable);

  trc_vec_clear (&slice->rows);
  *slice = (TrcChromeSlice){ .forms = &scan->workers->forms };
  trc_json_file_seek (&file, offset);
  return scan_slice (slice, &file, get_slice_end (slicing, index), error);
}

static void
drop_slices (TrcChromeScan *scan, gsize n_kept)
{
  for (gsize i = n_kept; i < scan->slices.len; i++)
    trc_vec_clear (&scan->slices.data[i].rows);
  scan->slices.len = n_kept;
}

gboolean
trc_chrome_scan_entries (TrcChromeScan *scan, guint64 offset, GError **error)
{
  Slicing slicing = { .scan = scan, .offset = offset };
  guint64 size = trc_source_get_size (scan->source) - offset;

  scan->has_entries = TRUE;
  scan->workers = trc_new0 (TrcChromeWorker, trc_count_workers ());
  if (scan->workers == NULL || !trc_vec_extend (&scan->slices, size / scan->slice_size + 1))
    return trc_fail_memory (error);

  for (guint i = 0; i < trc_count_workers (); i++)
    {
      scan->workers[i].window.source = scan->source;
      scan->workers[i].forms.seed = trc_mix ((guintptr) scan->workers);
    }
  trc_job_begin_stage (scan->job, 1, size);
  if (!trc_parallel (scan->slices.len, guess_slice, &slicing, scan->job->cancellable, error))
    return FALSE;

  for (gsize i = 0; i < scan->slices.len; i++)
    {
      const TrcChromeSlice *slice = &scan->slices.data[i];
      gboolean holds = slice->state != TRC_SLICE_UNREAD && slice->start == offset;

      if (!holds && !scan_again (&slicing, i, offset, error))
        return FALSE;

      trc_damage_add (&scan->damage, slice->damage.count, slice->damage.first_offset);
      trc_damage_add (&scan->excess, slice->excess.count, slice->excess.first_offset);
      scan->n_unsupported += slice->n_unsupported;
      offset = slice->end;
      if (slice->state != TRC_SLICE_OPEN)
        drop_slices (scan, i + 1);
    }
  return TRUE;
}

void
trc_chrome_scan_clear (TrcChromeScan *scan)
{
  drop_slices (scan, 0);
  trc_vec_clear (&scan->slices);
  for (guint i = 0; scan->workers != NULL && i < trc_count_workers (); i++)
    {
      trc_window_clear (&scan->workers[i].window);
      trc_chrome_forms_clear (&scan->workers[i].forms);
    }
  g_clear_pointer (&scan->workers, g_free);
  trc_args_clear (&scan->header);
}
