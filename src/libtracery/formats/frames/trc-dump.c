/* SPDX-License-Identifier: MIT */

#include "formats/common/trc-format.h"
#include "trc-frames.h"
#include "trc-tfrecord.h"

#include <glib/gi18n-lib.h>

/* Of a DebugEvent. */
enum
{
  FIELD_TIME = 1,
  FIELD_STEP = 2,
  FIELD_METADATA = 3,
  FIELD_SOURCE_FILE = 4,
  FIELD_FRAME = 6,
  FIELD_GRAPH_OP = 7,
  FIELD_EXECUTION = 9,
  FIELD_TENSOR = 10,
  FIELD_LAST = 12,
};

/* Of a SourceFile. */
#define TAG_PATH TRC_BYTES (1)
#define TAG_LINE TRC_BYTES (3)

/* Each comes after those that it refers to. */
static const char *const member_names[] = {
  "metadata", "source_files", "stack_frames", "graphs", "execution", "graph_execution_traces", NULL,
};

/* What the records of each hold. */
static const guint32 member_fields[] = {
  FIELD_METADATA, FIELD_SOURCE_FILE, FIELD_FRAME, FIELD_GRAPH_OP, FIELD_EXECUTION, FIELD_TENSOR,
};

/* Of the progress: four of the files say something about stacks. */
#define MEMBER_SHARE 0.25

typedef struct
{
  TrcFrames frames;
  TrcStore *store;
  TrcStrings *frame_ids;
  guint32 n_executions;
  guint32 field; /* of the last record, and so presumably of a damaged one */
} Importer;

static void
importer_clear (Importer *self)
{
  trc_frames_clear (&self->frames);
  trc_strings_free (self->frame_ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Importer, importer_clear)

static GBytes *
read_text (TrcSource *source, guint64 offset, GError **error)
{
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (source);
  TrcField payload, file, line;
  TrcRecordState state = trc_record_read (&window, offset, &payload, error);
  TrcWire wire;
  char *text, *end;

  if (state != TRC_RECORD_WHOLE)
    {
      if (state != TRC_RECORD_FAILED)
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                     _ ("The file has changed since it was opened"));
      return NULL;
    }

  /* A line's tag and length take more room than the newline that replaces them. */
  file = trc_wire_find (trc_wire_enter (&payload), TRC_BYTES (FIELD_SOURCE_FILE));
  if ((text = end = trc_new (char, file.value + 1)) == NULL)
    {
      trc_set_memory_error (error);
      return NULL;
    }
  for (wire = trc_wire_enter (&file); trc_wire_next (&wire, &line);)
    if (line.tag == TAG_LINE)
      {
        end = mempcpy (end, line.data, line.value);
        *end++ = '\n';
      }
  return g_bytes_new_take (text, end > text ? (gsize) (end - text) - 1 : 0);
}

static gboolean
add_source_file (Importer *self,
                 const TrcField *file,
                 TrcSource *source,
                 guint64 offset,
                 GError **error)
{
  TrcField path = trc_wire_find (trc_wire_enter (file), TAG_PATH);
  TrcEmbeddedText text = { path.value > 0
                               ? trc_strings_add (self->store->strings, path.data, path.value)
                               : 0,
                           source, offset, read_text };

  if (!trc_vec_push (&self->frames.files, text.path))
    return trc_fail_memory (error);
  return text.path == 0 || trc_wire_find (trc_wire_enter (file), TAG_LINE).tag == 0 ||
         trc_debug_add_text (&self->store->debug, text, error);
}

static gboolean
add_frame (Importer *self, const Trc__Pb__StackFrameWithId *frame, GError **error)
{
  return trc_frames_define (&self->frames, trc_strings_add_text (self->frame_ids, frame->id),
                            frame->file_line_col, error);
}

static guint32
convert_location (Importer *self, const Trc__Pb__CodeLocation *location)
{
  guint32 stack = 0;

  if (location == NULL || !trc_frames_allow_depth (&self->frames, location->n_stack_frame_ids))
    return 0;
  for (gsize i = 0; i < location->n_stack_frame_ids; i++)
    stack = trc_frames_push (&self->frames, stack,
                             trc_strings_add_text (self->frame_ids, location->stack_frame_ids[i]));
  return stack;
}

static gboolean
add_graph_op (Importer *self, const Trc__Pb__GraphOpCreation *creation, GError **error)
{
  TrcStrings *strings = self->store->strings;
  TrcOpStack op = { 0 };

  op.key = trc_strings_printf (strings, "%s@%s", creation->op_name, creation->graph_name);
  op.op = trc_strings_add_text (strings, creation->op_name);
  op.function = trc_strings_add_text (strings, creation->graph_name);
  op.type = trc_strings_add_text (strings, creation->op_type);
  op.stack = convert_location (self, creation->code_location);
  return trc_debug_add_op (&self->store->debug, strings, op, error);
}

static gboolean
add_execution (Importer *self, const Trc__Pb__Execution *execution, double seconds, GError **error)
{
  TrcStrings *strings = self->store->strings;
  TrcOpStack op = { 0 };

  op.key = trc_strings_printf (strings, "exec:%06u:%s", self->n_executions++, execution->op_type);
  op.type = trc_strings_add_text (strings, execution->op_type);
  op.stack = convert_location (self, execution->code_location);
  op.time_ns = seconds > 0 && seconds < 9e9 ? (gint64) (seconds * 1e9) : 0;
  return trc_debug_add_op (&self->store->debug, strings, op, error);
}

/* Source files and executions are known by their positions, so a lost one keeps its place. */
static TrcRecordState
skip_record (Importer *self, GError **error)
{
  self->n_executions += self->field == FIELD_EXECUTION;
  if (self->field != FIELD_SOURCE_FILE || trc_vec_push (&self->frames.files, 0))
    return TRC_RECORD_DAMAGED;
  trc_set_memory_error (error);
  return TRC_RECORD_FAILED;
}

static TrcRecordState
add_record (Importer *self, const TrcField *payload, TrcSource *source, GError **error)
{
  static const ProtobufCMessageDescriptor *const descriptors[FIELD_LAST + 1] = {
    [FIELD_FRAME] = &trc__pb__stack_frame_with_id__descriptor,
    [FIELD_GRAPH_OP] = &trc__pb__graph_op_creation__descriptor,
    [FIELD_EXECUTION] = &trc__pb__execution__descriptor,
  };
  g_autoptr (TrcMessage) message = NULL;
  TrcWire wire = trc_wire_enter (payload);
  TrcField field, content = { 0 };
  double seconds = 0;
  gboolean added = TRUE;

  while (trc_wire_next (&wire, &field))
    if (field.tag == TRC_FIXED64 (FIELD_TIME))
      seconds = trc_field_double (&field);
    else if (trc_field_type (&field) == TRC_WIRE_BYTES && trc_field_number (&field) <= FIELD_LAST)
      content = field;
  if (wire.failed)
    return skip_record (self, error);

  self->field = trc_field_number (&content);
  if (descriptors[self->field] != NULL &&
      !trc_message_unpack (descriptors[self->field], content.data, content.value, &message, error))
    return TRC_RECORD_FAILED;
  if (descriptors[self->field] != NULL && message == NULL)
    return skip_record (self, error);

  if (self->field == FIELD_SOURCE_FILE)
    added = add_source_file (self, &content, source, payload->offset - TRC_RECORD_HEADER, error);
  else if (self->field == FIELD_FRAME)
    added = add_frame (self, message, error);
  else if (self->field == FIELD_GRAPH_OP)
    added = add_graph_op (self, message, error);
  else if (self->field == FIELD_EXECUTION)
    added = add_execution (self, message, seconds, error);
  return added ? TRC_RECORD_WHOLE : TRC_RECORD_FAILED;
}

/* The source is left unpinned: a dump may still be growing, and a record's
 * checksum tells whether it can be trusted when its text is read later. */
static gboolean
read_records (Importer *self, TrcImport *import, GError **error)
{
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (import->source);
  TrcFileWire walk = trc_file_wire_all (&window);
  TrcDamage damage = { 0 };
  TrcField payload = { 0 };

  trc_job_begin_stage (import->job, MEMBER_SHARE, walk.end);
  for (; walk.field_offset < walk.end;
       walk.field_offset = payload.offset + payload.value + TRC_RECORD_FOOTER)
    {
      TrcRecordState state = trc_record_read (&window, walk.field_offset, &payload, error);

      if (state == TRC_RECORD_CUT || state == TRC_RECORD_LOST)
        {
          walk.state = state == TRC_RECORD_CUT ? TRC_WALK_CUT : TRC_WALK_BROKEN;
          break;
        }
      if (state != TRC_RECORD_FAILED)
        state = state == TRC_RECORD_WHOLE ? add_record (self, &payload, import->source, error)
                                          : skip_record (self, error);
      if (state == TRC_RECORD_FAILED || !trc_job_advance (import->job, payload.value, error))
        return FALSE;
      trc_damage_add (&damage, state == TRC_RECORD_DAMAGED, walk.field_offset);
    }
  trc_import_warn_damaged (import, damage);
  return trc_import_check_walk (import, &walk);
}

static gboolean
read_member (TrcImport *member, gpointer self, GError **error)
{
  return read_records (self, member, error);
}

static gboolean
read_members (Importer *self, TrcImport *import, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (member_fields); i++)
    {
      if (member_fields[i] == FIELD_METADATA || member_fields[i] == FIELD_TENSOR)
        continue;

      self->field = member_fields[i];
      if (!import->set->read (import, member_names[i], read_member, self, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
import_dump (TrcImport *import, GError **error)
{
  g_auto (Importer) self = {
    .frames = { .import = import },
    .store = import->store,
    .frame_ids = trc_strings_new (),
  };
  gboolean done;

  if (import->set != NULL)
    done = read_members (&self, import, error);
  else
    done = read_records (&self, import, error);
  if (!done || !trc_frames_finish (&self.frames, error))
    return FALSE;
  return trc_strings_check (self.frame_ids, error);
}

/* TensorBoard's event logs have the same framing, and text where a dump has its metadata. */
static gboolean
recognise_dump (TrcWindow *window)
{
  guint64 size, file_size = trc_source_get_size (window->source);
  TrcRecordState state = trc_record_measure (window, 0, &size, NULL);
  TrcFileWire wire;
  TrcField field;

  if ((state != TRC_RECORD_WHOLE && state != TRC_RECORD_CUT) || size == 0)
    return FALSE;

  wire = trc_file_wire (window, TRC_RECORD_HEADER, MIN (size, file_size - TRC_RECORD_HEADER));
  if (!trc_file_wire_next (&wire, &field, NULL) || field.tag != TRC_FIXED64 (FIELD_TIME) ||
      !trc_file_wire_next (&wire, &field, NULL) ||
      (field.tag == TRC_VARINT (FIELD_STEP) && !trc_file_wire_next (&wire, &field, NULL)))
    return FALSE;
  if (field.tag == TRC_BYTES (FIELD_METADATA))
    return field.value > 0 && !trc_file_wire_is_text (&wire, &field);

  /* Field 5 is an event log's summary. */
  return trc_field_type (&field) == TRC_WIRE_BYTES &&
         trc_field_number (&field) >= FIELD_SOURCE_FILE && trc_field_number (&field) != 5 &&
         trc_field_number (&field) <= FIELD_LAST;
}

const TrcFormat trc_format_tfdbg = {
  .id = "tfdbg",
  .content = TRC_CONTENT_STACKS,
  .recognise = recognise_dump,
  .import = import_dump,
  .members = member_names,
};
