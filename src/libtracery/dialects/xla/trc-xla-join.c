/* SPDX-License-Identifier: MIT */

/* Finds a TensorFlow event's stack in the stack frame files. */

#include "trc-xla-private.h"

#include "store/trc-lanes.h"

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
note_function (GHashTable *functions, TrcEventRef event, TrcReader *reader)
{
  const TrcArgs *args = trc_reader_read_event (reader, event.track, event.index, NULL);
  gint64 id;

  if (args == NULL || !trc_args_get_integer (args, XLA_ID, &id))
    return;

  args = read_enclosing (event, "EagerExecute", reader);
  if (args == NULL || trc_args_find (args, XLA_EAGER_OP) == NULL)
    return;

  if (!g_hash_table_contains (functions, &id))
    g_hash_table_insert (functions, g_memdup2 (&id, sizeof id),
                         trc_args_dup_text (args, XLA_EAGER_OP));
}

/* From the id of a function's run to its name. */
static gpointer
list_functions (gpointer data, GCancellable *cancellable, GError **error)
{
  const TrcDevice *device = data;
  GHashTable *functions = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  g_auto (TrcReader) reader = { 0 };

  TRC_VEC_FOREACH (track, &device->tracks)
    for (guint32 i = 0; i < (*track)->n_events; i++)
      if (g_str_equal (trc_event_kind (*track, i)->name, "FunctionRun"))
        note_function (functions, (TrcEventRef){ .track = *track, .index = i }, &reader);

  return functions;
}

const char *
trc_join_find_function (TrcResolver *resolver, TrcEventRef event)
{
  const TrcDevice *device = event.track->device;
  const TrcArgs *args = read_enclosing (event, "ExecutorState::Process", &resolver->reader);
  XlaHost *host = device->host->dialect_data;
  GHashTable *functions;
  gint64 id;

  if (args == NULL || !trc_args_get_integer (args, XLA_ID, &id))
    return NULL;

  functions = trc_once_get (&host->functions, list_functions, (gpointer) device, NULL, NULL);
  return g_hash_table_lookup (functions, &id);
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
look_up (const TrcStore *debug,
         const char *name,
         const char *running,
         gboolean is_whole_name,
         gboolean in_dump)
{
  const TrcSortItems *items = &debug->debug.by_node;
  const TrcStacks *stacks = debug->stacks;
  guint32 name_id = trc_strings_find (stacks->strings, name);
  const TrcOpStack *best = NULL;
  gboolean uncertain = FALSE;

  for (gsize i = trc_sort_search (items->data, items->len, name_id);
       i < items->len && items->data[i].key == name_id; i++)
    {
      const TrcOpStack *op = &debug->debug.ops.data[items->data[i].value];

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
trc_join_node (const TrcStore *debug, const char *node, const char *function)
{
  g_autofree char *running = function != NULL ? dup_base_name (function) : NULL;
  g_autofree char *name = undo_rewrites (node);
  TrcJoin join = { 0 };

  /* A dump comes first: it saw the program run, where a SavedModel saw it being saved. */
  for (int in_dump = TRUE; in_dump >= FALSE && join.stack == 0; in_dump--)
    {
      join = look_up (debug, name, running, TRUE, in_dump);
      for (const char *segment = name; join.stack == 0 && segment != NULL;
           segment = (segment = strchr (segment, '/')) != NULL ? segment + 1 : NULL)
        {
          const char *rest = skip_inlining_marker (segment);

          if (rest != NULL)
            join = look_up (debug, rest, running, FALSE, in_dump);
        }
    }
  return join;
}

TrcJoin
trc_join_eager_call (const TrcResolver *resolver, TrcEventRef event)
{
  const char *name = trc_event_kind (event.track, event.index)->name;
  gint64 end_ns =
      trc_add (resolver->store->origin_ns, trc_event_end (event.track, event.index) / 1000);
  const TrcSortItems *items;
  guint32 type;

  if (!g_str_has_prefix (name, EAGER_CALL) || resolver->store->origin_ns == 0)
    return (TrcJoin){ 0 };

  items = &resolver->debug->debug.executions;
  type = trc_strings_find (resolver->debug->strings, name + strlen (EAGER_CALL));
  for (gsize i = trc_sort_search (items->data, items->len, trc_sort_key (end_ns)); i < items->len;
       i++)
    {
      const TrcOpStack *execution = &resolver->debug->debug.ops.data[items->data[i].value];

      if (execution->time_ns - end_ns > MAX_EXECUTION_DELAY_NS)
        break;
      if (execution->type == type)
        return (TrcJoin){ execution->stack };
    }
  return (TrcJoin){ 0 };
}
