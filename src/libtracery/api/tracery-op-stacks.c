/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

#include <glib/gi18n-lib.h>

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer strings)
{
  return strcmp (trc_strings_get (strings, *(const guint32 *) a),
                 trc_strings_get (strings, *(const guint32 *) b));
}

static void
add_row (TrcTable *table, const TrcStacks *stacks, const TrcOpStack *op)
{
  const TrcFrame *frame = &stacks->frames.data[trc_stacks_find_user_frame (stacks, op->stack)];
  const char *file = frame->file != 0 ? trc_stacks_text (stacks, frame->file) : NULL;
  g_autofree char *base = file != NULL ? g_path_get_basename (file) : NULL;
  g_autofree char *location = file != NULL ? g_strdup_printf ("%s:%u", base, frame->line) : NULL;

  trc_table_add_text (table, trc_stacks_text (stacks, op->key));
  trc_table_add_text (table, op->type != 0 ? trc_stacks_text (stacks, op->type) : NULL);
  trc_table_add_text (table, location);
  trc_table_add_text (table,
                      frame->function != 0 ? trc_stacks_text (stacks, frame->function) : NULL);
  trc_table_add_text (table, file);
  trc_table_add_integer (table, frame->line);
}

/**
 * tracery_document_list_stacks:
 * @self: a document
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the ops of the document's stack frame files, in the byte order of
 * their keys.
 *
 * The columns are `key` and `type`, and for the innermost frame of the user's
 * own code `location`, `function`, `file` and `line`. A key is `op@function`,
 * with `#2`, `#3` and so on where it repeats, or `exec:000000:type` for an
 * execution in a debugger dump.
 *
 * Returns: (transfer full): the table, which is empty without such files
 */
TraceryTable *
tracery_document_list_stacks (TraceryDocument *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = NULL;
  trc_autovec TrcIds keys = { 0 };
  const TrcStore *store;

  g_return_val_if_fail (TRACERY_IS_DOCUMENT (self), NULL);

  store = trc_document_get_model (self)->debug;
  table = trc_table_new ();
  trc_table_add_column (table, "key", _ ("Op"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "type", _ ("Type"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "location", _ ("Source"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "function", _ ("Function"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "file", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "line", NULL, TRC_UNIT_PLAIN);

  TRC_VEC_FOREACH (op, &store->debug.ops)
    table->out_of_memory |= !trc_vec_push (&keys, op->key);
  if (keys.len > 0)
    qsort_r (keys.data, keys.len, sizeof *keys.data, compare_keys, store->strings);
  TRC_VEC_FOREACH (key, &keys)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      add_row (table, store->stacks, trc_debug_find_op (&store->debug, *key));
    }
  return trc_table_wrap (trc_table_finish (g_steal_pointer (&table), NULL, error));
}

/**
 * tracery_document_dup_stack:
 * @self: a document
 * @key: a key from [method@Tracery.Document.list_stacks]
 *
 * Gets where Python created or called an op of the stack frame files.
 *
 * Returns: (transfer full) (nullable): the stack, unless no op has that key
 */
TraceryStack *
tracery_document_dup_stack (TraceryDocument *self, const char *key)
{
  const TrcStore *store;
  const TrcOpStack *op;

  g_return_val_if_fail (TRACERY_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (key != NULL, NULL);

  store = trc_document_get_model (self)->debug;
  op = trc_debug_find_op (&store->debug, trc_strings_find (store->strings, key));
  return op != NULL && g_str_equal (key, trc_stacks_text (store->stacks, op->key))
             ? trc_stack_new (store->stacks, op->stack, FALSE)
             : NULL;
}
