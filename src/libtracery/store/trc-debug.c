/* SPDX-License-Identifier: MIT */

#include "trc-debug.h"

void
trc_debug_clear (TrcDebug *debug)
{
  TRC_VEC_FOREACH (text, &debug->texts)
    trc_source_unref (text->source);
  trc_vec_clear (&debug->texts);
  trc_vec_clear (&debug->ops);
  trc_vec_clear (&debug->repeats);
  trc_vec_clear (&debug->by_node);
  trc_vec_clear (&debug->executions);
  trc_index_clear (&debug->keys);
  g_clear_pointer (&debug->paths, g_hash_table_unref);
}

gboolean
trc_debug_add_op (TrcDebug *debug, TrcStrings *strings, TrcOpStack op, GError **error)
{
  const char *wanted = trc_strings_get (strings, op.key);
  guint32 first = trc_index_find (&debug->keys, op.key);

  while (first != TRC_NONE && trc_index_find (&debug->keys, op.key) != TRC_NONE)
    {
      op.key = trc_strings_printf (strings, "%s#%u", wanted, ++debug->repeats.data[first] + 1);
      if (!trc_strings_check (strings, error))
        return FALSE;
    }

  if (!trc_vec_reserve (&debug->ops, debug->ops.len + 1) ||
      !trc_vec_extend (&debug->repeats, debug->ops.len + 1) ||
      trc_index_insert (&debug->keys, op.key) == TRC_NONE)
    return trc_fail_memory (error);
  debug->ops.data[debug->ops.len++] = op;
  return TRUE;
}

gboolean
trc_debug_add_text (TrcDebug *debug, TrcEmbeddedText text, GError **error)
{
  if (!trc_vec_push (&debug->texts, text))
    return trc_fail_memory (error);
  trc_source_ref (text.source);
  return TRUE;
}

void
trc_debug_truncate (TrcDebug *debug, gsize n_ops, gsize n_texts)
{
  while (debug->texts.len > n_texts)
    trc_source_unref (debug->texts.data[--debug->texts.len].source);
  debug->ops.len = n_ops;
  debug->repeats.len = MIN (debug->repeats.len, n_ops);
  trc_index_truncate (&debug->keys, n_ops);
}

const TrcOpStack *
trc_debug_find_op (const TrcDebug *debug, guint32 key)
{
  guint32 number = trc_index_find (&debug->keys, key);

  return number != TRC_NONE ? &debug->ops.data[number] : NULL;
}

const TrcEmbeddedText *
trc_debug_find_text (const TrcDebug *debug, guint32 path)
{
  TRC_VEC_FOREACH (text, &debug->texts)
    if (text->path == path)
      return text;
  return NULL;
}

gboolean
trc_debug_finish (TrcDebug *debug, const TrcStacks *stacks, GError **error)
{
  if (debug->ops.len > 0)
    {
      debug->paths = g_hash_table_new (g_str_hash, g_str_equal);
      trc_stacks_index_paths (stacks, debug->paths);
    }

  for (gsize i = 0; i < debug->ops.len; i++)
    {
      const TrcOpStack *op = &debug->ops.data[i];
      gboolean is_node = op->op != 0;
      TrcSortItems *list = is_node ? &debug->by_node : &debug->executions;
      TrcSortItem item = { .key = is_node ? op->op : trc_sort_key (op->time_ns), .value = i };

      if (!trc_vec_push (list, item))
        return trc_fail_memory (error);
    }

  if (!trc_sort (debug->by_node.data, debug->by_node.len, NULL, error))
    return FALSE;

  return trc_sort (debug->executions.data, debug->executions.len, NULL, error);
}
