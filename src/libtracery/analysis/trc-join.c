/* SPDX-License-Identifier: MIT */

#include "trc-join.h"

#include "query/events/trc-sweep.h"

#define DIGITS "0123456789"
#define OPTIMIZER "ArithmeticOptimizer/"
#define EAGER_CALL "EagerLocalExecute: "
/* The debugger notes a call just after it. A note much later is of another call, or run. */
#define MAX_EXECUTION_DELAY_NS 1000000000

static const TrcArgs *
read_enclosing (TrcEventRef event, const char *name, TrcReader *reader)
{
  trc_autovec TrcIds ancestors = { 0 };

  trc_collect_ancestors (event, &ancestors);
  while (ancestors.len > 0)
    {
      guint32 ancestor = ancestors.data[--ancestors.len];

      if (g_str_equal (trc_event_kind (event.track, ancestor)->name, name))
        return trc_reader_read_event (reader, event.track, ancestor, NULL);
    }
  return NULL;
}

static void
list_functions (GHashTable *functions, const TrcDevice *device, TrcReader *reader)
{
  TRC_VEC_FOREACH (track, &device->tracks)
    for (guint32 i = 0; i < (*track)->n_events; i++)
      {
        const TrcArgs *args;
        gint64 id;

        if (g_str_equal (trc_event_kind (*track, i)->name, "FunctionRun") &&
            (args = trc_reader_read_event (reader, (*track), i, NULL)) != NULL &&
            trc_args_get_integer (args, TRC_KEY_ID, &id) &&
            (args = read_enclosing ((TrcEventRef){ *track, i }, "EagerExecute", reader)) != NULL &&
            trc_args_find (args, TRC_KEY_EAGER_OP) != NULL &&
            !g_hash_table_contains (functions, &id))
          g_hash_table_insert (functions, g_memdup2 (&id, sizeof id),
                               trc_args_dup_text (args, TRC_KEY_EAGER_OP));
      }
}

const char *
trc_join_find_function (const TrcModel *model, TrcEventRef event, TrcReader *reader)
{
  const TrcArgs *args = read_enclosing (event, "ExecutorState::Process", reader);
  g_autoptr (GMutexLocker) locker = NULL;
  TrcHostCatalog *catalog;
  gint64 id;

  if (args == NULL || !trc_args_get_integer (args, TRC_KEY_ID, &id))
    return NULL;

  locker = g_mutex_locker_new (&model->catalog->lock);
  if ((catalog = trc_catalog_get_host (model, event.track->device->host)) == NULL)
    return NULL;
  if (catalog->functions == NULL)
    {
      catalog->functions = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
      list_functions (catalog->functions, event.track->device, reader);
    }
  return g_hash_table_lookup (catalog->functions, &id);
}

static const TrcCatalog *
get_op_stacks (const TrcModel *model)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&model->catalog->lock);
  TrcCatalog *catalog = model->catalog;

  if (catalog->has_op_stacks)
    return catalog;

  catalog->has_op_stacks = TRUE;
  for (gsize i = 0; i < model->debug->debug.ops.len; i++)
    {
      const TrcOpStack *op = &model->debug->debug.ops.data[i];

      if (!trc_vec_push (op->op != 0 ? &catalog->op_stacks : &catalog->executions,
                         (TrcSortItem){ op->op != 0 ? op->op : trc_sort_key (op->time_ns), i }))
        break;
    }
  if (!trc_sort (catalog->op_stacks.data, catalog->op_stacks.len, NULL, NULL))
    catalog->op_stacks.len = 0;
  if (!trc_sort (catalog->executions.data, catalog->executions.len, NULL, NULL))
    catalog->executions.len = 0;
  return catalog;
}

/* `__inference_train_step_332` and `train_step` are one function. */
static char *
dup_base_name (const char *function)
{
  char *base = g_strdup (
      g_str_has_prefix (function, "__inference_") ? function + strlen ("__inference_") : function);
  char *number = strrchr (base, '_');

  if (number != NULL && number[1] != '\0' && number[1 + strspn (number + 1, DIGITS)] == '\0')
    *number = '\0';
  return base;
}

/* Gives what follows `word`, some digits and `end`; or NULL. */
static const char *
skip_numbered (const char *text, const char *word, char end)
{
  gsize n_digits = g_str_has_prefix (text, word) ? strspn (text + strlen (word), DIGITS) : 0;

  return n_digits > 0 && text[strlen (word) + n_digits] == end ? text + strlen (word) + n_digits + 1
                                                               : NULL;
}

static const char *
skip_rewrite (const char *segment)
{
  const char *rest, *after;

  if (!g_str_has_prefix (segment, OPTIMIZER))
    return segment;
  for (rest = segment + strlen (OPTIMIZER); g_ascii_isalpha (*rest);)
    rest++;
  if (*rest++ != '_')
    return segment;
  return (after = skip_numbered (rest, "Leaf_", '_')) != NULL ||
                 (after = skip_numbered (rest, "Internal_", '_')) != NULL
             ? after
             : rest;
}

static char *
undo_rewrites (const char *node)
{
  GString *name = g_string_new (NULL);

  while (*(node = skip_rewrite (node)) != '\0')
    {
      gsize length = strcspn (node, "/");

      length += node[length] == '/';
      g_string_append_len (name, node, (gssize) length);
      node += length;
    }
  return g_string_free (name, FALSE);
}

static const char *
skip_inlining_marker (const char *segment)
{
  static const char *const numbered[] = { "PartitionedCall_", "StatefulPartitionedCall_",
                                          "body/_",           "cond/_",
                                          "then/_",           "else/_" };
  const char *rest = NULL;

  if (g_str_has_prefix (segment, "PartitionedCall/") ||
      g_str_has_prefix (segment, "StatefulPartitionedCall/"))
    return strchr (segment, '/') + 1;
  for (gsize i = 0; i < G_N_ELEMENTS (numbered) && rest == NULL; i++)
    rest = skip_numbered (segment, numbered[i], '/');
  return rest;
}

static gboolean
is_candidate (const TrcStacks *stacks,
              const TrcOpStack *op,
              const char *running,
              gboolean is_whole_name)
{
  g_autofree char *base = dup_base_name (trc_stacks_text (stacks, op->function));

  if (g_str_has_prefix (base, "_traced_save") || g_str_has_prefix (base, "_traced_restore") ||
      g_str_has_prefix (base, "signature_wrapper"))
    return FALSE;
  return running == NULL || g_str_equal (base, running) == is_whole_name;
}

static gboolean
differ_in_user_line (const TrcStacks *stacks, guint32 a, guint32 b)
{
  const TrcFrame *first = &stacks->frames.data[trc_stacks_find_user_frame (stacks, a)];
  const TrcFrame *second = &stacks->frames.data[trc_stacks_find_user_frame (stacks, b)];

  return first->file != second->file || first->line != second->line;
}

/* Only a dump records the types of its ops. */
static TrcJoin
look_up (const TrcModel *model,
         const char *name,
         const char *running,
         gboolean is_whole_name,
         gboolean in_dump)
{
  const TrcSortItems *items = &get_op_stacks (model)->op_stacks;
  const TrcStacks *stacks = model->debug->stacks;
  guint32 name_id = trc_strings_find (stacks->strings, name);
  const TrcOpStack *best = NULL;
  gboolean uncertain = FALSE;

  for (gsize i = trc_sort_search (items->data, items->len, name_id);
       i < items->len && items->data[i].key == name_id; i++)
    {
      const TrcOpStack *op = &model->debug->debug.ops.data[items->data[i].value];

      if ((op->type != 0) != in_dump || !is_candidate (stacks, op, running, is_whole_name))
        continue;
      uncertain =
          uncertain || (best != NULL && differ_in_user_line (stacks, best->stack, op->stack));
      if (best == NULL ||
          strcmp (trc_stacks_text (stacks, op->key), trc_stacks_text (stacks, best->key)) < 0)
        best = op;
    }
  return (TrcJoin){ best != NULL ? best->stack : 0, uncertain };
}

TrcJoin
trc_join_node (const TrcModel *model, const char *node, const char *function)
{
  g_autofree char *running = function != NULL ? dup_base_name (function) : NULL;
  g_autofree char *name = undo_rewrites (node);
  TrcJoin join = { 0 };

  /* A dump comes first: it saw the program run, where a SavedModel saw it being saved. */
  for (int in_dump = TRUE; in_dump >= FALSE && join.stack == 0; in_dump--)
    {
      join = look_up (model, name, running, TRUE, in_dump);
      for (const char *segment = name; join.stack == 0 && segment != NULL;
           segment = (segment = strchr (segment, '/')) != NULL ? segment + 1 : NULL)
        {
          const char *rest = skip_inlining_marker (segment);

          if (rest != NULL)
            join = look_up (model, rest, running, FALSE, in_dump);
        }
    }
  return join;
}

TrcJoin
trc_join_eager_call (const TrcModel *model, TrcEventRef event)
{
  const char *name = trc_event_kind (event.track, event.index)->name;
  gint64 end_ns =
      trc_add (model->store->origin_ns, trc_event_end (event.track, event.index) / 1000);
  const TrcSortItems *items;
  guint32 type;

  if (!g_str_has_prefix (name, EAGER_CALL) || model->store->origin_ns == 0)
    return (TrcJoin){ 0 };

  items = &get_op_stacks (model)->executions;
  type = trc_strings_find (model->debug->strings, name + strlen (EAGER_CALL));
  for (gsize i = trc_sort_search (items->data, items->len, trc_sort_key (end_ns)); i < items->len;
       i++)
    {
      const TrcOpStack *execution = &model->debug->debug.ops.data[items->data[i].value];

      if (execution->time_ns - end_ns > MAX_EXECUTION_DELAY_NS)
        break;
      if (execution->type == type)
        return (TrcJoin){ execution->stack };
    }
  return (TrcJoin){ 0 };
}
