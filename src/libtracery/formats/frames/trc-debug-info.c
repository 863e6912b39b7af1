/* SPDX-License-Identifier: MIT */

#include "trc-frames.h"

/* TensorFlow's GraphDebugInfo, in the layouts before and since 2.14. */

/* A model can name many more files than recognition otherwise looks at fields. */
#define MAX_SNIFF_FIELDS 100000

enum
{
  FIELD_FILE = 1,
  FIELD_NAMED_TRACE = 2,
  FIELD_FRAME = 4,
  FIELD_NAMED_TRACE_ID = 5,
  FIELD_TRACE = 6,
};

typedef struct
{
  TrcFrames frames;
  TrcStore *store;
  TrcWindow window;
  TrcIndex trace_ids;
  TrcIds traces;  /* stacks, numbered like `trace_ids` */
  TrcIndex names; /* the keys of this file so far */
  TrcDamage damage;
} Importer;

typedef gboolean (*AddFunc) (Importer *self, gconstpointer message, GError **error);

static void
importer_clear (Importer *self)
{
  trc_frames_clear (&self->frames);
  trc_window_clear (&self->window);
  trc_index_clear (&self->trace_ids);
  trc_vec_clear (&self->traces);
  trc_index_clear (&self->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Importer, importer_clear)

static guint32
convert_trace (Importer *self, const Trc__Pb__StackTrace *trace)
{
  guint32 stack = 0;

  if (trace == NULL ||
      !trc_frames_allow_depth (&self->frames, MAX (trace->n_file_line_cols, trace->n_frame_id)))
    return 0;

  for (gsize i = trace->n_file_line_cols; i > 0; i--)
    stack = trc_stacks_push (self->store->stacks, stack,
                             trc_frames_convert (&self->frames, trace->file_line_cols[i - 1]));
  for (gsize i = 0; trace->n_file_line_cols == 0 && i < trace->n_frame_id; i++)
    stack = trc_frames_push (&self->frames, stack, trace->frame_id[i]);
  return stack;
}

/* Of two entries with one key the first counts, so the old layout wins, as it does in TensorFlow.
 */
static gboolean
add_op (Importer *self, const char *key, guint32 stack, GError **error)
{
  TrcStrings *strings = self->store->strings;
  const char *at = strchrnul (key, '@');
  TrcOpStack op = { .key = trc_strings_add_text (strings, key), .stack = stack };

  if (trc_index_find (&self->names, op.key) != TRC_NONE)
    return TRUE;
  if (trc_index_insert (&self->names, op.key) == TRC_NONE)
    return trc_fail_memory (error);

  op.op = trc_strings_add (strings, key, (gsize) (at - key));
  op.function = *at != '\0' ? trc_strings_add_text (strings, at + 1) : 0;
  return trc_debug_add_op (&self->store->debug, strings, op, error);
}

static gboolean
add_frame (Importer *self, gconstpointer message, GError **error)
{
  const Trc__Pb__NumberedFrame *entry = message;

  return trc_frames_define (&self->frames, entry->key, entry->value, error);
}

static gboolean
add_trace (Importer *self, gconstpointer message, GError **error)
{
  const Trc__Pb__NumberedTrace *entry = message;
  guint32 number = trc_index_add (&self->trace_ids, entry->key);

  if (number == TRC_NONE || !trc_vec_extend (&self->traces, number + 1))
    return trc_fail_memory (error);
  self->traces.data[number] = convert_trace (self, entry->value);
  return TRUE;
}

static gboolean
add_named_trace (Importer *self, gconstpointer message, GError **error)
{
  const Trc__Pb__NamedTrace *entry = message;

  return add_op (self, entry->key, convert_trace (self, entry->value), error);
}

static gboolean
add_named_trace_id (Importer *self, gconstpointer message, GError **error)
{
  const Trc__Pb__NamedTraceId *entry = message;
  guint32 number = trc_index_find (&self->trace_ids, entry->value);

  self->frames.n_dangling += number == TRC_NONE;
  return add_op (self, entry->key, number != TRC_NONE ? self->traces.data[number] : 0, error);
}

/* Loads the next whole field with a number. Half a path or name would be a wrong one. */
static gboolean
next_field (TrcFileWire *wire, guint32 number, TrcField *field, GError **error)
{
  while (trc_file_wire_next (wire, field, error) && wire->state == TRC_WALK_WHOLE)
    if (field->tag == TRC_BYTES (number))
      return trc_file_wire_load (wire, field, error);
  return FALSE;
}

static gboolean
read_files (Importer *self, GError **error)
{
  TrcFileWire wire = trc_file_wire_all (&self->window);
  TrcField field;

  while (next_field (&wire, FIELD_FILE, &field, error))
    if (!trc_vec_push (&self->frames.files,
                       trc_strings_add (self->store->strings, field.data, field.value)))
      return trc_fail_memory (error);
  return trc_import_check_walk (self->frames.import, &wire);
}

static gboolean
read_entries (Importer *self,
              guint32 number,
              const ProtobufCMessageDescriptor *descriptor,
              AddFunc add,
              GError **error)
{
  TrcFileWire wire = trc_file_wire_all (&self->window);
  TrcJob *job = self->frames.import->job;
  TrcField field;

  trc_job_begin_stage (job, 0.25, wire.end);
  while (next_field (&wire, number, &field, error))
    {
      g_autoptr (TrcMessage) message = NULL;

      if (!trc_message_unpack (descriptor, field.data, field.value, &message, error))
        return FALSE;

      trc_damage_add (&self->damage, message == NULL, wire.field_offset);
      if ((message != NULL && !add (self, message, error)) ||
          !trc_job_advance (job, field.value, error))
        return FALSE;
    }
  return wire.state != TRC_WALK_FAILED;
}

/* Entries come in any order, so each kind is read after those that it refers to. */
static gboolean
import_debug_info (TrcImport *import, GError **error)
{
  g_auto (Importer) self = { { import }, import->store, TRC_WINDOW_INIT (import->source) };

  if (!read_files (&self, error) ||
      !read_entries (&self, FIELD_FRAME, &trc__pb__numbered_frame__descriptor, add_frame, error) ||
      !read_entries (&self, FIELD_TRACE, &trc__pb__numbered_trace__descriptor, add_trace, error) ||
      !read_entries (&self, FIELD_NAMED_TRACE, &trc__pb__named_trace__descriptor, add_named_trace,
                     error) ||
      !read_entries (&self, FIELD_NAMED_TRACE_ID, &trc__pb__named_trace_id__descriptor,
                     add_named_trace_id, error))
    return FALSE;

  trc_import_warn_damaged (import, self.damage);
  return trc_frames_finish (&self.frames, error);
}

static const char *
get_entry_shape (guint32 tag)
{
  switch (tag)
    {
    case TRC_BYTES (FIELD_NAMED_TRACE):
      return "bb-";
    case TRC_BYTES (FIELD_NAMED_TRACE_ID):
      return "bf-";
    case TRC_BYTES (FIELD_FRAME):
    case TRC_BYTES (FIELD_TRACE):
      return "fb-";
    default:
      return NULL;
    }
}

/* Many messages parse as a GraphDebugInfo. Only a real one has both paths and entries. */
static gboolean
recognise_debug_info (TrcWindow *window)
{
  TrcFileWire wire = trc_file_wire_all (window);
  gboolean has_path = FALSE, has_entry = FALSE;
  TrcField field;

  for (guint i = 0;
       i < MAX_SNIFF_FIELDS && !(has_path && has_entry) && trc_file_wire_next (&wire, &field, NULL);
       i++)
    {
      const char *shape = get_entry_shape (field.tag);

      if (field.tag == TRC_BYTES (FIELD_FILE) && trc_file_wire_is_text (&wire, &field))
        has_path |= field.value > 0;
      else if (shape != NULL &&
               trc_file_wire_has_shape (trc_file_wire_enter (&wire, &field), shape))
        has_entry |= field.value > 0;
      else if (trc_field_number (&field) <= FIELD_TRACE)
        return FALSE;
    }
  return has_path && has_entry;
}

const TrcFormat trc_format_graph_debug_info = {
  "graph-debug-info",
  TRC_CONTENT_STACKS,
  recognise_debug_info,
  import_debug_info,
};
