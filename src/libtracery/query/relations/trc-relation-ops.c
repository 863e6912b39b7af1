/* SPDX-License-Identifier: MIT */

/* The events that are ops. */

#include "trc-relations.h"

enum
{
  OP_EVENT_ID,
  OP_CLASS,
  OP_CATEGORY,
  OP_MODULE,
  OP_SCOPE,
  OP_FILE,
  OP_LINE,
  OP_FRAME_ID,
};

static const TrcRelationColumn op_columns[] = {
  [OP_EVENT_ID] = { .key = "event_id", .type = TRC_CELL_INTEGER },
  [OP_CLASS] = { .key = "class", .type = TRC_CELL_TEXT },
  [OP_CATEGORY] = { .key = "category", .type = TRC_CELL_TEXT },
  [OP_MODULE] = { .key = "module", .type = TRC_CELL_TEXT },
  [OP_SCOPE] = { .key = "scope", .type = TRC_CELL_TEXT },
  [OP_FILE] = { .key = "file", .type = TRC_CELL_TEXT },
  [OP_LINE] = { .key = "line", .type = TRC_CELL_INTEGER },
  [OP_FRAME_ID] = { .key = "frame_id", .type = TRC_CELL_INTEGER },
};

static gint64
count_ops (TrcCursor *cursor)
{
  TrcQuery *query = cursor->query;
  const TrcFacts *facts = trc_model_get_facts (query->model, query->cancellable, &query->error);
  const guint32 *op_of_event;

  if (facts == NULL)
    return -1;

  cursor->data = facts;
  op_of_event = facts->tracks[cursor->event.track->number].ops;
  if (op_of_event == NULL || op_of_event[cursor->event.index] == 0)
    return 0;
  return 1;
}

static TrcCell
get_op (TrcCursor *cursor, guint column)
{
  static const char *const classes[] = { "compute", "communication", "transfer" };
  const TrcFacts *facts = cursor->data;
  TrcEventRef event = cursor->event;
  const TrcOp *op = &facts->ops.data[facts->tracks[event.track->number].ops[event.index]];
  const TrcFrame *frame = &facts->stacks->frames.data[op->frame];

  switch (column)
    {
    case OP_EVENT_ID:
      return trc_cell_integer ((gint64) trc_event_id (event));
    case OP_CLASS:
      return trc_cell_text (classes[op->op_class]);
    case OP_CATEGORY:
      return trc_cell_pooled (facts->stacks, op->category);
    case OP_MODULE:
      return trc_cell_pooled (facts->stacks, op->module);
    case OP_SCOPE:
      return trc_cell_pooled (facts->stacks, op->scope);
    case OP_FILE:
      return trc_cell_pooled (facts->stacks, frame->file);
    case OP_LINE:
      return trc_cell_unless_zero (frame->line);
    case OP_FRAME_ID:
      return trc_cell_unless_zero (op->stack);
    default:
      g_return_val_if_reached (trc_cell_null ());
    }
}

const TrcRelation trc_ops_relation = {
  .name = "ops",
  TRC_RELATION_COLUMNS (op_columns),
  .has_group_ids = TRUE,
  .count_rows = count_ops,
  .get = get_op,
};
