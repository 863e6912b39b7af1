/* SPDX-License-Identifier: MIT */

/* Names each op on the rows that are derived from ops. */

#include "trc-derived.h"

#define MAX_LEVELS 64

void
trc_span_names_free (TrcSpanNames *names)
{
  g_free (names->paths);
  trc_vec_clear (&names->levels);
  trc_index_clear (&names->kinds);
  g_free (names);
}

static void
add_level (TrcAnalysis *analysis, const char *name, gsize length, const char *long_name)
{
  TrcSpanNames *names = analysis->span_names;
  guint32 name_id = trc_strings_add (analysis->strings, name, length);
  guint32 long_name_id = trc_strings_add_text (analysis->strings, long_name);
  guint32 kind = trc_index_add (&names->kinds, trc_pair (name_id, long_name_id));
  gboolean fits = kind < TRC_MAX_KINDS;

  if (fits && kind == analysis->kinds.len)
    fits =
        trc_vec_push (&analysis->kinds, trc_kind_make (analysis->strings, long_name_id, name_id));
  if (!fits || !trc_vec_push (&names->levels, kind))
    names->out_of_memory = TRUE;
}

static TrcSpanPath
add_path (TrcAnalysis *analysis, const char *text, const char *separator, const char *long_name)
{
  TrcSpanPath path = { .first = (guint32) analysis->span_names->levels.len };

  for (; *text != '\0' && path.count < MAX_LEVELS; path.count++)
    {
      const char *end = separator != NULL ? strstr (text, separator) : NULL;
      gsize length = end != NULL ? (gsize) (end - text) : strlen (text);

      add_level (analysis, text, length, long_name);
      text += length;
      if (end != NULL)
        text += strlen (separator);
    }

  return path;
}

static TrcSpanPath
add_location (TrcAnalysis *analysis, const TrcOp *op)
{
  const TrcStacks *stacks = analysis->facts->stacks;
  const TrcFrame *frame = &stacks->frames.data[op->frame];
  g_autofree char *location = NULL;
  const char *slash;

  if (frame->file == 0)
    return (TrcSpanPath){ 0 };

  location = g_strdup_printf ("%s:%u", trc_stacks_text (stacks, frame->file), frame->line);
  slash = strrchr (location, '/');
  return add_path (analysis, slash != NULL ? slash + 1 : location, NULL, location);
}

static TrcSpanPath
make_path (TrcAnalysis *analysis, const TrcOp *op, TrcRowType row)
{
  const TrcStacks *stacks = analysis->facts->stacks;

  if (row == TRC_ROW_MODULES)
    return add_path (analysis, trc_stacks_text (stacks, op->module), NULL, NULL);

  /* A GPU's copies come between the kernels of one op. */
  if (op->device->type == TRC_DEVICE_GPU && !op->is_kernel)
    return (TrcSpanPath){ 0 };

  switch (row)
    {
    case TRC_ROW_INSTRUCTIONS:
      return add_path (analysis, trc_stacks_text (stacks, op->instruction), "::", NULL);
    case TRC_ROW_FRAMEWORK_OPS:
      return add_path (analysis, trc_stacks_text (stacks, op->type), NULL,
                       trc_stacks_text (stacks, op->path));
    case TRC_ROW_SCOPES:
      return add_path (analysis, trc_stacks_text (stacks, op->scope), "/", NULL);
    default:
      return add_location (analysis, op);
    }
}

gboolean
trc_span_names_build (TrcAnalysis *analysis,
                      const guint *rows,
                      GCancellable *cancellable,
                      GError **error)
{
  const TrcFacts *facts = analysis->facts;
  TrcSpanNames *names = g_new0 (TrcSpanNames, 1);

  analysis->span_names = names;
  names->paths = trc_new0 (TrcSpanPath, facts->ops.len * TRC_N_OP_ROWS);
  if (names->paths == NULL)
    return trc_fail_memory (error);

  for (gsize i = 1; i < facts->ops.len; i++)
    {
      if (!trc_keep_going (cancellable, i * 16, error))
        return FALSE;

      for (guint row = 0; row < TRC_N_OP_ROWS; row++)
        if (rows[analysis->processors->of_op[i]] & 1U << row)
          names->paths[i * TRC_N_OP_ROWS + row] =
              make_path (analysis, &facts->ops.data[i], TRC_FIRST_OP_ROW + row);
    }

  trc_index_clear (&names->kinds);
  if (names->out_of_memory)
    return trc_fail_memory (error);

  return TRUE;
}
