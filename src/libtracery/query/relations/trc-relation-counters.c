/* SPDX-License-Identifier: MIT */

/* The readings of counters. A group is a counter. */

#include "trc-relations.h"

#include "analysis/trc-analysis.h"

enum
{
  COUNTER_VALUE,
  COUNTER_UNIT,
  COUNTER_NAME,
  COUNTER_HOST,
  COUNTER_DEVICE,
  COUNTER_TIME,
  COUNTER_EVENT_ID,
};

static const TrcRelationColumn counter_columns[] = {
  [COUNTER_VALUE] = { .key = "value" },
  [COUNTER_UNIT] = { .key = "unit", .type = TRC_CELL_TEXT },
  [COUNTER_NAME] = { .key = "name", .type = TRC_CELL_TEXT },
  [COUNTER_HOST] = { .key = "host", .type = TRC_CELL_TEXT },
  [COUNTER_DEVICE] = { .key = "device", .type = TRC_CELL_TEXT },
  [COUNTER_TIME] = { .key = "time_ps", .type = TRC_CELL_INTEGER },
  [COUNTER_EVENT_ID] = { .key = "event_id", .type = TRC_CELL_INTEGER },
};

static gint64
count_counters (TrcQuery *query)
{
  const TrcModel *model = trc_query_get_analysed (query);

  return model != NULL ? (gint64) model->analysis->counters.len : -1;
}

static gint64
count_readings (TrcCursor *cursor)
{
  const TrcModel *model = trc_query_get_analysed (cursor->query);
  const TrcCounter *counter = &model->analysis->counters.data[cursor->group];

  cursor->data = counter;
  return (gint64) counter->samples.len;
}

static TrcCell
get_value (const TrcCounter *counter, gsize sample)
{
  double value = trc_counter_value (counter, sample);

  if (counter->is_memory)
    return trc_cell_integer ((gint64) CLAMP (value, -9e18, 9e18));
  return trc_cell_real (value);
}

static TrcCell
get_counter (TrcCursor *cursor, guint column)
{
  const TrcCounter *counter = cursor->data;
  gsize sample = (gsize) cursor->row;

  switch (column)
    {
    case COUNTER_VALUE:
      return get_value (counter, sample);
    case COUNTER_UNIT:
      return trc_cell_text (counter->unit);
    case COUNTER_NAME:
      return trc_cell_text (counter->name);
    case COUNTER_HOST:
      return trc_cell_text (counter->device->host->name);
    case COUNTER_DEVICE:
      return trc_cell_text (counter->device->name);
    case COUNTER_TIME:
      return trc_cell_integer (trc_counter_time (counter, sample));
    case COUNTER_EVENT_ID:
      return trc_cell_integer ((gint64) counter->samples.data[sample].value);
    default:
      g_return_val_if_reached (trc_cell_null ());
    }
}

const TrcRelation trc_counters_relation = {
  .name = "counters",
  TRC_RELATION_COLUMNS (counter_columns),
  .count_groups = count_counters,
  .count_rows = count_readings,
  .get = get_counter,
};
