/* SPDX-License-Identifier: MIT */

/* Describes an op from its event and from what lies around it, or around its launch. */

#include "trc-pytorch-private.h"

#include <glib/gi18n-lib.h>

static const TrcAdvice stack_advice = {
  .key = "with-stack",
  .text = N_ (
      "This trace has no Python stacks. Add with_stack=True to torch.profiler.profile() to see source lines and modules"),
};

/* From `[128, 1, 1]` to `128,1,1`. */
static void
append_numbers (GString *launch, const TrcArgs *args, TrcKey key)
{
  g_autofree char *text = trc_args_dup_start (args, key, 64);

  for (const char *next = text; next != NULL && *next != '\0'; next++)
    if (g_ascii_isdigit (*next) || *next == ',')
      g_string_append_c (launch, *next);
}

/* The launch reads `grid block registers`, any of which may be empty. */
static void
describe_kernel (TrcStrings *strings, const TrcArgs *args, TrcOp *op)
{
  g_autoptr (GString) launch = g_string_new (NULL);
  double occupancy = -1;

  append_numbers (launch, args, TORCH_GRID);
  g_string_append_c (launch, ' ');
  append_numbers (launch, args, TORCH_BLOCK);
  g_string_append_c (launch, ' ');
  append_numbers (launch, args, TORCH_REGISTERS);
  op->launch = trc_strings_add_text (strings, launch->str);
  op->is_kernel = TRUE;

  trc_arg_to_real (trc_args_find (args, TORCH_OCCUPANCY), &occupancy);
  if (occupancy >= 0 && occupancy <= 100)
    op->occupancy = (float) occupancy;
}

TrcKernel
trc_pytorch_read_kernel (const char *launch)
{
  g_auto (GStrv) fields = g_strsplit (launch, " ", 3);

  return (TrcKernel){
    .grid = *fields[0] != '\0' ? g_strdup (fields[0]) : NULL,
    .block = *fields[1] != '\0' ? g_strdup (fields[1]) : NULL,
    .registers = *fields[2] != '\0' ? g_ascii_strtoll (fields[2], NULL, 10) : -1,
    .occupancy = -1,
  };
}

/* The last part is the operator that launched the op, or else the op itself. */
static guint32
make_path (TrcStrings *strings, const TrcOp *op)
{
  const char *name = trc_strings_get (strings, op->type != 0 ? op->type : op->name);

  if (op->scope == 0)
    return op->type;

  return trc_strings_printf (strings, "%s/%.1000s", trc_strings_get (strings, op->scope), name);
}

static void
classify (TrcStrings *strings, guint32 roles, TrcOp *op)
{
  if (roles & TORCH_KIND_COLLECTIVE)
    op->op_class = TRC_OP_COMMUNICATION;
  else if (roles & (TORCH_KIND_COPY | TORCH_KIND_FILL))
    op->op_class = TRC_OP_TRANSFER;

  if (roles & TORCH_KIND_COPY)
    op->category = trc_strings_add_text (strings, "memcpy");
  else if (roles & TORCH_KIND_FILL)
    op->category = trc_strings_add_text (strings, "memset");
  else if (roles & TORCH_KIND_OPERATOR)
    op->category = op->name;
  else
    op->category = op->type;
}

gboolean
trc_pytorch_describe_op (TrcResolver *resolver, TrcEventRef event, TrcOp *op, GError **error)
{
  const TorchSurvey *survey = trc_pytorch_get_survey (event.track->device->host);
  const TrcArgs *args = trc_reader_read_event (&resolver->reader, event.track, event.index, error);
  guint32 roles = trc_event_kind (event.track, event.index)->roles;
  TrcStrings *strings = resolver->stacks->strings;
  TorchOrigin origin;

  if (args == NULL)
    return FALSE;

  origin = trc_pytorch_find_origin (event, args);
  op->stack = trc_resolver_copy_stack (resolver, survey->stacks, origin.context.stack);
  op->scope =
      trc_strings_add_text (strings, trc_stacks_text (survey->stacks, origin.context.scope));
  if (!trc_pytorch_has_stacks (survey))
    op->advice = &stack_advice;

  if (roles & TORCH_KIND_KERNEL)
    describe_kernel (strings, args, op);
  if (roles & TORCH_KIND_GPU_OP && origin.owner.track != NULL)
    op->type = trc_strings_add_text (strings,
                                     trc_event_kind (origin.owner.track, origin.owner.index)->name);

  op->path = make_path (strings, op);
  classify (strings, roles, op);
  return TRUE;
}
