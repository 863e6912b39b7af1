/* SPDX-License-Identifier: MIT */

#include "trc-frames.h"

#include <glib/gi18n-lib.h>

void
trc_frames_clear (TrcFrames *self)
{
  trc_vec_clear (&self->files);
  trc_index_clear (&self->frame_keys);
  trc_vec_clear (&self->frames);
}

guint32
trc_frames_convert (TrcFrames *self, const Trc__Pb__FileLineCol *place)
{
  TrcStacks *stacks = self->import->store->stacks;
  TrcFrame frame = { 0 };

  if (place == NULL)
    return 0;

  if (place->file_index >= 0 && (gsize) place->file_index < self->files.len)
    frame.file = self->files.data[place->file_index];
  else
    self->n_dangling++;
  frame.line = (guint32) MAX (place->line, 0);
  frame.column = (guint32) MAX (place->col, 0);
  frame.function = trc_strings_add_text (stacks->strings, place->func);
  frame.code = trc_strings_add_text (stacks->strings, place->code);
  return trc_stacks_add_frame (stacks, &frame);
}

gboolean
trc_frames_define (TrcFrames *self, guint64 key, const Trc__Pb__FileLineCol *place, GError **error)
{
  guint32 number = trc_index_add (&self->frame_keys, key);

  if (number == TRC_NONE || !trc_vec_extend (&self->frames, number + 1))
    return trc_fail_memory (error);
  self->frames.data[number] = trc_frames_convert (self, place);
  return TRUE;
}

guint32
trc_frames_push (TrcFrames *self, guint32 stack, guint64 key)
{
  guint32 number = trc_index_find (&self->frame_keys, key);

  self->n_dangling += number == TRC_NONE;
  return number != TRC_NONE
             ? trc_stacks_push (self->import->store->stacks, stack, self->frames.data[number])
             : stack;
}

gboolean
trc_frames_allow_depth (TrcFrames *self, gsize depth)
{
  self->is_too_deep |= depth > TRC_MAX_STACK_DEPTH;
  return !self->is_too_deep;
}

gboolean
trc_frames_finish (TrcFrames *self, GError **error)
{
  trc_store_warn (self->import->store, "missing-frame", self->n_dangling,
                  _ ("%s: some stacks refer to frames or source files that were not recorded"),
                  self->import->file_name);
  return !self->is_too_deep ||
         trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("A stack has more than the limit of %u frames"), TRC_MAX_STACK_DEPTH);
}
