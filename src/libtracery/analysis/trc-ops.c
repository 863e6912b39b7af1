/* SPDX-License-Identifier: MIT */

/* Says which events are ops, and describes them. */

#include "trc-ops.h"

#include "trc-event-stack.h"
#include "trc-join.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

void
trc_ops_free (TrcOps *ops)
{
  for (gsize i = 0; i < ops->n_tracks; i++)
    g_free (ops->by_event[i]);
  g_free (ops->by_event);
  trc_vec_clear (&ops->list);
  trc_stacks_unref (ops->stacks);
  g_free (ops);
}

TrcRowType
trc_track_get_row_type (const TrcTrack *track)
{
  static const struct
  {
    const char *name;
    TrcRowType type;
  } rows[] = {
    { "Steps", TRC_ROW_STEPS },
    { "XLA Modules", TRC_ROW_MODULES },
    { "XLA Ops", TRC_ROW_INSTRUCTIONS },
    { "Framework Ops", TRC_ROW_FRAMEWORK_OPS },
    { "TensorFlow Ops", TRC_ROW_FRAMEWORK_OPS },
    { "Framework Name Scope", TRC_ROW_SCOPES },
    { "TensorFlow Name Scope", TRC_ROW_SCOPES },
    { "Source code", TRC_ROW_SOURCE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (g_str_equal (track->name, rows[i].name))
      return rows[i].type;
  return TRC_ROW_OTHER;
}

const TrcTrack *
trc_device_find_row (const TrcDevice *device, TrcRowType type)
{
  TRC_VEC_FOREACH (track, &device->tracks)
    if ((*track)->n_events > 0 && trc_track_get_row_type (*track) == type)
      return *track;
  return NULL;
}

TrcOpContent
trc_track_get_op_content (const TrcTrack *track)
{
  TrcRowType row = trc_track_get_row_type (track);

  if (track->device->type == TRC_DEVICE_TPU)
    return row == TRC_ROW_INSTRUCTIONS ? TRC_HOLDS_ONLY_OPS : TRC_HOLDS_NO_OPS;
  if (row != TRC_ROW_OTHER || track->holds_counters || track->device->type == TRC_DEVICE_OTHER)
    return TRC_HOLDS_NO_OPS;
  return track->device->type == TRC_DEVICE_GPU && g_str_has_prefix (track->name, "Stream")
             ? TRC_HOLDS_ONLY_OPS
             : TRC_HOLDS_SOME_OPS;
}

gsize
trc_kind_measure_node (const TrcKind *kind)
{
  const char *name = kind->long_name != NULL ? kind->long_name : kind->name;
  gsize length = strspn (name, NAME_CHARACTERS "./->");
  const char *type = name + length + 1;

  return name[length] == ':' && (g_ascii_isupper (*type) || *type == '_') &&
                 type[strspn (type, NAME_CHARACTERS)] == '\0'
             ? length
             : 0;
}

static void
free_ids (gpointer ids)
{
  trc_vec_cleanup (ids);
  g_free (ids);
}

void
trc_resolver_init (TrcResolver *resolver, const TrcModel *model, TrcStacks *stacks)
{
  *resolver =
      (TrcResolver){ model, stacks, .copies = g_hash_table_new_full (NULL, NULL, NULL, free_ids) };
}

void
trc_resolver_clear (TrcResolver *resolver)
{
  trc_reader_clear (&resolver->reader);
  g_clear_pointer (&resolver->copies, g_hash_table_unref);
}

guint32
trc_resolver_copy_stack (TrcResolver *resolver, const TrcStacks *from, guint32 stack)
{
  TrcIds *copies = g_hash_table_lookup (resolver->copies, from);

  if (copies == NULL)
    g_hash_table_insert (resolver->copies, (gpointer) from, copies = g_new0 (TrcIds, 1));
  return trc_stacks_copy (resolver->stacks, from, stack, copies);
}

static guint32
add_arg (TrcStrings *strings, const TrcArgs *args, TrcKey key)
{
  const TrcArg *arg = trc_args_find (args, key);

  return arg != NULL && arg->type == TRC_ARG_TEXT
             ? trc_strings_add (strings, arg->text, MIN (arg->size, TRC_MAX_STRING))
             : 0;
}

/* `full` reads scope/scope/name:Type. JAX leaves the type out, and the name, less its number,
 * stands in. */
static void
set_path (TrcStrings *strings, TrcOp *op, const char *full)
{
  const char *slash = strrchr (full, '/');
  const char *name = slash != NULL ? slash + 1 : full;
  const char *colon = strrchr (name, ':');
  gsize length = colon != NULL ? (gsize) (colon - name) : strlen (name);
  gsize stem = MIN (length, strcspn (name, "["));

  op->path = trc_strings_add (strings, full, (gsize) (name - full) + length);
  op->scope = trc_strings_add (strings, full, slash != NULL ? (gsize) (slash - full) : 0);

  for (length = stem; length > 0 && g_ascii_isdigit (name[length - 1]);)
    length--;
  if (colon != NULL && colon[1] != '\0')
    op->type = trc_strings_add_text (strings, colon + 1);
  else if (op->type == 0)
    op->type = trc_strings_add (
        strings, name, length > 1 && length < stem && name[length - 1] == '_' ? length - 1 : stem);
}

static void
find_path (TrcStrings *strings, TrcOp *op, const TrcKind *kind, const TrcArgs *args)
{
  guint32 path = add_arg (strings, args, TRC_KEY_TF_OP);

  /* ROCm names only the module there. */
  if (g_str_equal (trc_strings_get (strings, path), "XlaModule:"))
    path = add_arg (strings, args, TRC_KEY_NAME);
  if (path == 0)
    path = add_arg (strings, args, TRC_KEY_LEVEL_0);
  if (path == 0 && trc_kind_measure_node (kind) > 0)
    path = trc_strings_add_text (strings, kind->long_name != NULL ? kind->long_name : kind->name);
  if (path != 0)
    set_path (strings, op, trc_strings_get (strings, path));
}

/* The text reads `%name = shape opcode(operands)`, where only the opcode is a
 * lower-case word between a space and a bracket. */
static guint32
parse_opcode (TrcStrings *strings, const char *text)
{
  for (text = text != NULL ? strstr (text, " = ") : NULL; text != NULL;
       text = strchr (text + 1, ' '))
    {
      gsize length = strspn (text + 1, G_CSET_a_2_z "-");

      if (length > 0 && text[1 + length] == '(')
        return trc_strings_add (strings, text + 1, length);
    }
  return 0;
}

static gboolean
is_one_of (const char *text, const char *const *words)
{
  for (; *words != NULL; words++)
    if (g_str_has_prefix (text, *words) && strchr ("- ", text[strlen (*words)]) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
has_prefix (const char *name, const char *prefix)
{
  return g_ascii_strncasecmp (name, prefix, strlen (prefix)) == 0;
}

static void
classify (TrcStrings *strings, TrcOp *op, guint32 opcode, const TrcArgs *args, gboolean on_gpu)
{
  static const char *const collectives[] = { "all-reduce",
                                             "all-gather",
                                             "all-to-all",
                                             "ragged-all-to-all",
                                             "reduce-scatter",
                                             "collective-permute",
                                             "collective-broadcast",
                                             "send",
                                             "recv",
                                             NULL };
  static const char *const copies[] = { "copy", "infeed", "outfeed", NULL };
  const char *name = trc_strings_get (strings, op->name);
  const char *kernel = g_str_has_prefix (name, "void ") ? name + strlen ("void ") : name;
  const char *code = trc_strings_get (strings, opcode);
  const char *category = trc_strings_get (strings, op->category);
  const char *memory = NULL;

  if (trc_args_find (args, TRC_KEY_MEMSET_DETAILS) != NULL ||
      (on_gpu && has_prefix (name, "memset")))
    memory = "memset";
  else if (trc_args_find (args, TRC_KEY_MEMCPY_DETAILS) != NULL ||
           (on_gpu && has_prefix (name, "memcpy")))
    memory = "memcpy";

  if (is_one_of (code, collectives) || is_one_of (category, collectives) ||
      has_prefix (kernel, "nccl") || has_prefix (kernel, "rccl"))
    op->op_class = TRC_OP_COMMUNICATION;
  else if (memory != NULL || is_one_of (code, copies) || is_one_of (category, copies))
    op->op_class = TRC_OP_TRANSFER;

  if (op->category == 0)
    op->category = memory != NULL ? trc_strings_add_text (strings, memory)
                   : opcode != 0  ? opcode
                                  : op->type;
}

/* Fills in what the compiled program knows, and gives the opcode. */
static gboolean
consult_program (TrcResolver *resolver,
                 const TrcHost *host,
                 guint64 id,
                 TrcOp *op,
                 guint32 *opcode,
                 GError **error)
{
  TrcStrings *strings = resolver->stacks->strings;
  const char *name = trc_strings_get (strings, op->instruction);
  const char *level = g_strrstr (name, "::");
  const TrcInstruction *instruction;
  const TrcProgram *program;

  if (!trc_catalog_find_program (resolver->model, host, id, &program, error))
    return FALSE;
  if (op->module != 0 || program != NULL)
    op->module =
        trc_strings_printf (strings, "%s(%" G_GUINT64_FORMAT ")",
                            op->module != 0 ? trc_strings_get (strings, op->module)
                                            : trc_stacks_text (program->stacks, program->name),
                            id);
  if (program == NULL ||
      (instruction = trc_program_find (program, level != NULL ? level + 2 : name)) == NULL)
    return TRUE;

  *opcode = trc_strings_add_text (strings, trc_stacks_text (program->stacks, instruction->opcode));
  op->stack = trc_resolver_copy_stack (resolver, program->stacks, instruction->stack);
  if (instruction->op_name != 0)
    {
      op->type =
          trc_strings_add_text (strings, trc_stacks_text (program->stacks, instruction->op_type));
      set_path (strings, op, trc_stacks_text (program->stacks, instruction->op_name));
    }
  return TRUE;
}

static void
consult_debug_files (TrcResolver *resolver, TrcEventRef event, TrcOp *op)
{
  const TrcModel *model = resolver->model;
  TrcJoin join = op->path != 0
                     ? trc_join_node (model, trc_stacks_text (resolver->stacks, op->path),
                                      trc_join_find_function (model, event, &resolver->reader))
                     : trc_join_eager_call (model, event);

  if (join.stack == 0)
    return;
  op->stack = trc_resolver_copy_stack (resolver, model->debug->stacks, join.stack);
  op->is_uncertain = (guint8) join.uncertain;
}

gboolean
trc_resolver_describe (TrcResolver *resolver, TrcEventRef event, TrcOp *op, GError **error)
{
  const TrcDevice *device = event.track->device;
  const TrcKind *kind = trc_event_kind (event.track, event.index);
  const TrcArgs *args = trc_reader_read_event (&resolver->reader, event.track, event.index, error);
  TrcStrings *strings = resolver->stacks->strings;
  gboolean is_instruction = trc_track_get_row_type (event.track) == TRC_ROW_INSTRUCTIONS;
  double occupancy = -1;
  guint32 opcode = 0;
  gint64 program_id;

  if (args == NULL)
    return FALSE;

  trc_arg_to_real (trc_args_find (args, TRC_KEY_OCCUPANCY), &occupancy);
  *op = (TrcOp){
    .name = trc_strings_add_text (strings, kind->name),
    .module = add_arg (strings, args, TRC_KEY_HLO_MODULE),
    .category = add_arg (strings, args, TRC_KEY_HLO_CATEGORY),
    .launch = add_arg (strings, args, TRC_KEY_KERNEL_DETAILS),
    .occupancy = occupancy >= 0 && occupancy <= 100 ? (float) occupancy : -1,
    .is_kernel = (args->present & (TRC_KEY_BIT (TRC_KEY_KERNEL_DETAILS) |
                                   TRC_KEY_BIT (TRC_KEY_GRAPH_EXEC_ID))) != 0,
  };
  /* Elsewhere on a TPU, hlo_op may name another op than the event's own. */
  op->instruction = is_instruction                   ? op->name
                    : device->type != TRC_DEVICE_TPU ? add_arg (strings, args, TRC_KEY_HLO_OP)
                                                     : 0;

  if (trc_args_get_integer (args, TRC_KEY_PROGRAM_ID, &program_id) &&
      !consult_program (resolver, device->host, (guint64) program_id, op, &opcode, error))
    return FALSE;
  if (op->path == 0)
    find_path (strings, op, kind, args);
  if (opcode == 0 && is_instruction)
    opcode = parse_opcode (strings, kind->long_name);
  classify (strings, op, opcode, args, device->type == TRC_DEVICE_GPU);

  /* A lone file and line says less than a recorded stack. */
  if (trc_stacks_parent (resolver->stacks, op->stack) == 0 &&
      (op->stack == 0 || trc_args_find (args, TRC_KEY_SOURCE_STACK) != NULL))
    op->stack = trc_stack_from_args (resolver->stacks, args);
  if (trc_stacks_parent (resolver->stacks, op->stack) == 0 &&
      resolver->model->debug->debug.ops.len > 0)
    consult_debug_files (resolver, event, op);

  op->frame = trc_stacks_find_user_frame (resolver->stacks, op->stack);
  return trc_stacks_check (resolver->stacks, error);
}
