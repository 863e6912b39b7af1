/* SPDX-License-Identifier: MIT */

/* Stacks that a capture spells out in text. */

#include "trc-xla-private.h"

/* Takes `:digits` off the end of a text. Paths can hold colons too, so this goes from the right. */
static gboolean
take_number (const char *text, gsize *length, guint32 *number)
{
  gsize start = *length;

  while (start > 0 && g_ascii_isdigit (text[start - 1]))
    start--;
  if (start == *length || start == 0 || text[start - 1] != ':')
    return FALSE;

  *number = (guint32) MIN (g_ascii_strtoull (text + start, NULL, 10), G_MAXUINT32);
  *length = start - 1;
  return TRUE;
}

static TrcFrame
parse_location (TrcStacks *stacks, const char *text, gsize length, gboolean with_column)
{
  TrcFrame frame = { 0 };
  guint32 last = 0;

  if (length > 0 && text[length - 1] == '\r')
    length--;

  take_number (text, &length, &last);
  if (with_column && take_number (text, &length, &frame.line))
    frame.column = last;
  else
    frame.line = last;

  frame.file = trc_strings_add (stacks->strings, text, length);
  return frame;
}

static gboolean
is_at (const TrcFrame *frame, const TrcFrame *place)
{
  return frame->file == place->file && frame->line == place->line;
}

typedef TRC_VEC (TrcFrame) Frames;

static void
parse_lines (TrcStacks *stacks, const char *text, Frames *frames)
{
  text += strspn (text, "\n");
  while (*text != '\0' && frames->len < TRC_MAX_STACK_DEPTH)
    {
      gsize length = strcspn (text, "\n");

      if (!trc_vec_push (frames, parse_location (stacks, text, length, TRUE)))
        stacks->out_of_memory = TRUE;

      text += length;
      text += strspn (text, "\n");
    }
}

guint32
trc_xla_read_stack (TrcStacks *stacks, const TrcArgs *args)
{
  g_autofree char *source = trc_args_dup_text (args, XLA_SOURCE);
  g_autofree char *lines = trc_args_dup_text (args, XLA_SOURCE_STACK);
  trc_autovec Frames frames = { 0 };
  TrcFrame innermost = { 0 };
  gboolean outermost_first;
  guint32 stack = 0;

  if (source != NULL)
    innermost = parse_location (stacks, source, strlen (source), FALSE);
  if (lines != NULL)
    parse_lines (stacks, lines, &frames);

  /* Other events have an argument of this name too, without a line. */
  if (frames.len == 0 && innermost.line == 0)
    return 0;
  if (frames.len == 0)
    return trc_stacks_push (stacks, 0, trc_stacks_add_frame (stacks, &innermost));

  /* The order changed between versions. Where `source` does not tell, a final newline marks the
   * older. */
  outermost_first = is_at (&trc_vec_last (&frames), &innermost);
  if (outermost_first == is_at (&frames.data[0], &innermost))
    outermost_first = g_str_has_suffix (lines, "\n");

  for (gsize i = 0; i < frames.len; i++)
    {
      const TrcFrame *frame = &frames.data[outermost_first ? i : frames.len - 1 - i];

      stack = trc_stacks_push (stacks, stack, trc_stacks_add_frame (stacks, frame));
    }

  return stack;
}

/* The Python tracer writes `$train.py:27 load_batch`, and `$builtins getattr` for native code. */
TrcSourceCall
trc_xla_read_source_call (const TrcKind *kind)
{
  const char *text = kind->name + 1;
  const char *space = strrchr (text, ' ');
  TrcSourceCall call = {
    .file = text,
    .file_size = (gsize) (space - text),
    .function = space + 1,
    .function_size = strlen (space + 1),
  };

  take_number (call.file, &call.file_size, &call.line);
  if (call.line == 0)
    return (TrcSourceCall){ .file = "", .function = text, .function_size = strlen (text) };

  return call;
}
