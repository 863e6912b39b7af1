/* SPDX-License-Identifier: MIT */

/* Stacks that a capture spells out in text. */

#include "trc-event-stack.h"

#include "query/events/trc-sweep.h"
#include "trc-analysis.h"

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

  length -= length > 0 && text[length - 1] == '\r';
  if (take_number (text, &length, &last) && with_column && take_number (text, &length, &frame.line))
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

guint32
trc_stack_from_args (TrcStacks *stacks, const TrcArgs *args)
{
  g_autofree char *source = trc_args_dup_text (args, TRC_KEY_SOURCE);
  g_autofree char *lines = trc_args_dup_text (args, TRC_KEY_SOURCE_STACK);
  TrcFrame innermost =
      source != NULL ? parse_location (stacks, source, strlen (source), FALSE) : (TrcFrame){ 0 };
  trc_autovec TRC_VEC (TrcFrame) frames = { 0 };
  gboolean outermost_first;
  guint32 stack = 0;

  for (const char *line = lines;
       line != NULL && *(line += strspn (line, "\n")) != '\0' && frames.len < TRC_MAX_STACK_DEPTH;
       line += strcspn (line, "\n"))
    stacks->out_of_memory |=
        !trc_vec_push (&frames, parse_location (stacks, line, strcspn (line, "\n"), TRUE));
  /* Other events have an argument of this name too, without a line. */
  if (frames.len == 0)
    return innermost.line > 0
               ? trc_stacks_push (stacks, 0, trc_stacks_add_frame (stacks, &innermost))
               : 0;

  /* The order changed between versions. Where `source` does not tell, a final newline marks the
   * older. */
  outermost_first = is_at (&trc_vec_last (&frames), &innermost);
  if (outermost_first == is_at (&frames.data[0], &innermost))
    outermost_first = g_str_has_suffix (lines, "\n");

  for (gsize i = 0; i < frames.len; i++)
    stack = trc_stacks_push (
        stacks, stack,
        trc_stacks_add_frame (stacks, &frames.data[outermost_first ? i : frames.len - 1 - i]));
  return stack;
}

gboolean
trc_frame_from_python_name (const TrcModel *model,
                            const TrcHost *host,
                            const char *name,
                            TrcStacks *stacks,
                            TrcFrame *frame)
{
  const char *space = *name == '$' ? strrchr (name, ' ') : NULL;
  const char *path;

  if (space == NULL)
    return FALSE;

  *frame = parse_location (stacks, name + 1, (gsize) (space - name - 1), FALSE);
  if (frame->line == 0)
    {
      *frame = (TrcFrame){ .function = trc_strings_add_text (stacks->strings, name + 1) };
      return TRUE;
    }
  frame->function = trc_strings_add_text (stacks->strings, space + 1);
  if ((path = trc_catalog_complete_path (model, host, trc_stacks_text (stacks, frame->file))) !=
      NULL)
    frame->file = trc_strings_add_text (stacks->strings, path);
  return TRUE;
}

static guint32
find_python_stack (TrcResolver *resolver, TrcEventRef event)
{
  trc_autovec TrcIds calls = { 0 };
  guint32 stack = 0;
  TrcFrame frame;

  resolver->stacks->out_of_memory |=
      !trc_collect_ancestors (event, &calls) || !trc_vec_push (&calls, event.index);
  TRC_VEC_FOREACH (call, &calls)
    if (trc_frame_from_python_name (resolver->model, event.track->device->host,
                                    trc_event_kind (event.track, *call)->name, resolver->stacks,
                                    &frame))
      stack = trc_stacks_push (resolver->stacks, stack,
                               trc_stacks_add_frame (resolver->stacks, &frame));
  return trc_stacks_find_user_frame (resolver->stacks, stack) != 0 ? stack : 0;
}

gboolean
trc_resolver_find_stack (TrcResolver *resolver,
                         TrcEventRef event,
                         guint32 *stack,
                         gboolean *uncertain,
                         GError **error)
{
  TrcOp op = { 0 };

  *stack = 0;
  *uncertain = FALSE;
  if (trc_model_is_derived (resolver->model, event.track))
    {
      TrcRowType type = ((const TrcDerivedTrack *) event.track)->type;

      /* A span of the other rows gathers ops of many lines. */
      if (type != TRC_ROW_INSTRUCTIONS && type != TRC_ROW_FRAMEWORK_OPS && type != TRC_ROW_SOURCE)
        return TRUE;
      event = trc_model_find_origin (resolver->model, event);
    }
  if (!trc_resolver_describe (resolver, event, &op, error))
    return FALSE;

  *stack = op.stack != 0 ? op.stack : find_python_stack (resolver, event);
  *uncertain = op.is_uncertain;
  return trc_stacks_check (resolver->stacks, error);
}
