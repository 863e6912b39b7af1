/* SPDX-License-Identifier: MIT */

#include "trc-hlo.h"

#include "formats/common/trc-message.h"
#include "hlo.pb-c.h"

typedef struct
{
  TrcProgram *program;
  const Trc__Pb__StackFrameIndex *index;
  TrcIds stacks;           /* by frame id; 0 until it is resolved */
  TrcIds files, functions; /* the index's names, in the program's pool */
  TrcIndex computation_ids;
  TRC_VEC (const char *) root_opcodes;
} Decoder;

static gboolean
is_in (gint32 id, gsize count)
{
  return id >= 1 && (gsize) id <= count;
}

static guint32
add_frame (Decoder *self, gint32 frame_id)
{
  const Trc__Pb__StackFrameIndex *index = self->index;
  gint32 location_id = index->stack_frames[frame_id - 1]->file_location_id;
  TrcStacks *stacks = self->program->stacks;
  TrcFrame frame = { 0 };

  if (is_in (location_id, index->n_file_locations))
    {
      const Trc__Pb__FileLocation *location = index->file_locations[location_id - 1];

      if (is_in (location->file_name_id, index->n_file_names))
        frame.file = self->files.data[location->file_name_id - 1];
      if (is_in (location->function_name_id, index->n_function_names))
        frame.function = self->functions.data[location->function_name_id - 1];
      frame.line = (guint32) MAX (location->line, 0);
      frame.column = (guint32) MAX (location->column, 0);
    }
  return trc_stacks_add_frame (stacks, &frame);
}

/* A frame is marked while its parents are followed, so that a cycle ends the walk. */
static guint32
resolve_stack (Decoder *self, gint32 frame_id)
{
  trc_autovec TrcIds pending = { 0 };
  guint32 stack = 0;

  for (; is_in (frame_id, self->index->n_stack_frames);
       frame_id = self->index->stack_frames[frame_id - 1]->parent_frame_id)
    {
      if (self->stacks.data[frame_id] != 0 || !trc_vec_push (&pending, (guint32) frame_id))
        {
          stack = self->stacks.data[frame_id] != TRC_NONE ? self->stacks.data[frame_id] : 0;
          break;
        }
      self->stacks.data[frame_id] = TRC_NONE;
    }
  while (pending.len > 0)
    {
      guint32 id = pending.data[--pending.len];

      stack = self->stacks.data[id] =
          trc_stacks_push (self->program->stacks, stack, add_frame (self, (gint32) id));
    }
  return stack;
}

static guint32
find_stack (Decoder *self, const Trc__Pb__OpMetadata *metadata)
{
  TrcStacks *stacks = self->program->stacks;
  guint32 stack = self->index != NULL ? resolve_stack (self, metadata->stack_frame_id) : 0;
  TrcFrame frame = { .line = (guint32) MAX (metadata->source_line, 0) };

  if (stack != 0 || *metadata->source_file == '\0')
    return stack;
  frame.file = trc_strings_add_text (stacks->strings, metadata->source_file);
  return trc_stacks_push (stacks, 0, trc_stacks_add_frame (stacks, &frame));
}

/* A collective without a start form of its own is wrapped in a computation. */
static guint32
find_opcode (Decoder *self, const Trc__Pb__HloInstruction *message)
{
  TrcStrings *strings = self->program->stacks->strings;
  guint32 called =
      message->n_called_computation_ids > 0
          ? trc_index_find (&self->computation_ids, (guint64) message->called_computation_ids[0])
          : TRC_NONE;

  if (g_str_has_prefix (message->opcode, "async-") && called != TRC_NONE &&
      self->root_opcodes.data[called] != NULL)
    return trc_strings_printf (strings, "%.64s%s", self->root_opcodes.data[called],
                               message->opcode + strlen ("async"));
  return trc_strings_add_text (strings, message->opcode);
}

static gboolean
add_instruction (Decoder *self, const Trc__Pb__HloInstruction *message)
{
  TrcProgram *program = self->program;
  TrcStrings *strings = program->stacks->strings;
  TrcInstruction instruction = { trc_strings_add_text (strings, message->name),
                                 find_opcode (self, message) };
  guint32 number = trc_index_add (&program->names, instruction.name);

  if (message->metadata != NULL)
    {
      instruction.op_name = trc_strings_add_text (strings, message->metadata->op_name);
      instruction.op_type = trc_strings_add_text (strings, message->metadata->op_type);
      instruction.stack = find_stack (self, message->metadata);
    }
  return number < program->instructions.len ||
         (number != TRC_NONE && trc_vec_push (&program->instructions, instruction));
}

/* Callees come before their callers. */
static gboolean
add_computation (Decoder *self, const Trc__Pb__HloComputation *computation)
{
  guint32 number = trc_index_add (&self->computation_ids, (guint64) computation->id);

  if (number == TRC_NONE || !trc_vec_extend (&self->root_opcodes, number + 1))
    return FALSE;
  for (gsize i = 0; i < computation->n_instructions; i++)
    {
      if (computation->instructions[i]->id == computation->root_id)
        self->root_opcodes.data[number] = computation->instructions[i]->opcode;
      if (!add_instruction (self, computation->instructions[i]))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_names (Decoder *self, TrcIds *ids, char **names, gsize count)
{
  for (gsize i = 0; i < count; i++)
    if (!trc_vec_push (ids, trc_strings_add_text (self->program->stacks->strings, names[i])))
      return FALSE;
  return TRUE;
}

static TrcProgram *
convert (const Trc__Pb__HloModule *module, GError **error)
{
  Decoder self = { trc_program_new (), module->stack_frame_index };
  gboolean done =
      self.index == NULL ||
      (trc_vec_extend (&self.stacks, self.index->n_stack_frames + 1) &&
       add_names (&self, &self.files, self.index->file_names, self.index->n_file_names) &&
       add_names (&self, &self.functions, self.index->function_names,
                  self.index->n_function_names));

  self.program->name = trc_strings_add_text (self.program->stacks->strings, module->name);
  for (gsize i = 0; done && i < module->n_computations; i++)
    done = add_computation (&self, module->computations[i]);

  trc_vec_clear (&self.stacks);
  trc_vec_clear (&self.files);
  trc_vec_clear (&self.functions);
  trc_vec_clear (&self.root_opcodes);
  trc_index_clear (&self.computation_ids);
  if (!(done ? trc_stacks_check (self.program->stacks, error) : trc_fail_memory (error)))
    g_clear_pointer (&self.program, trc_program_free);
  return self.program;
}

gboolean
trc_hlo_decode (const guint8 *data, gsize size, TrcProgram **program, GError **error)
{
  g_autoptr (TrcMessage) message = NULL;
  const Trc__Pb__Hlo *hlo;

  *program = NULL;
  if (!trc_message_unpack (&trc__pb__hlo__descriptor, data, size, &message, error))
    return FALSE;
  hlo = message;
  return hlo == NULL || hlo->module == NULL || (*program = convert (hlo->module, error)) != NULL;
}
