/* SPDX-License-Identifier: MIT */

/* The steps of each host. */

#include "trc-relations.h"

#include "analysis/trc-analysis.h"

enum
{
  STEP_HOST,
  STEP_NAME,
  STEP_NUMBER,
  STEP_START,
  STEP_DURATION,
  STEP_ORIGIN,
  STEP_EVENT_ID,
};

static const TrcRelationColumn step_columns[] = {
  [STEP_HOST] = { .key = "host", .type = TRC_CELL_TEXT },
  [STEP_NAME] = { .key = "name", .type = TRC_CELL_TEXT },
  [STEP_NUMBER] = { .key = "number", .type = TRC_CELL_INTEGER },
  [STEP_START] = { .key = "start_ps", .type = TRC_CELL_INTEGER },
  [STEP_DURATION] = { .key = "duration_ps", .type = TRC_CELL_INTEGER },
  [STEP_ORIGIN] = { .key = "origin", .type = TRC_CELL_TEXT },
  [STEP_EVENT_ID] = { .key = "event_id", .type = TRC_CELL_INTEGER },
};

static gint64
count_steps (TrcQuery *query)
{
  const TrcModel *model = trc_query_get_analysed (query);

  return model != NULL ? (gint64) model->analysis->steps.len : -1;
}

static TrcCell
get_step (TrcCursor *cursor, guint column)
{
  const TrcModel *model = trc_query_get_analysed (cursor->query);
  const TrcStep *step = &model->analysis->steps.data[cursor->group];

  switch (column)
    {
    case STEP_HOST:
      return trc_cell_text (step->host->name);
    case STEP_NAME:
      return trc_cell_text (step->name);
    case STEP_NUMBER:
      return trc_cell_integer (step->number);
    case STEP_START:
      return trc_cell_integer (step->start_ps);
    case STEP_DURATION:
      return trc_cell_integer (step->end_ps - step->start_ps);
    case STEP_ORIGIN:
      return trc_cell_text (trc_step_get_origin_name (step));
    case STEP_EVENT_ID:
      return trc_cell_integer ((gint64) step->event);
    default:
      g_return_val_if_reached (trc_cell_null ());
    }
}

const TrcRelation trc_steps_relation = {
  .name = "steps",
  TRC_RELATION_COLUMNS (step_columns),
  .count_groups = count_steps,
  .get = get_step,
};
