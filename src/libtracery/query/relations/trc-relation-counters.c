/* SPDX-License-Identifier: MIT */

/* The readings of counters. A group is a counter. */

#include "trc-relations.h"

#include "analysis/trc-analysis.h"

#include <glib/gi18n-lib.h>

enum
{
  COUNTER_VALUE,
  COUNTER_UNIT,
  COUNTER_NAME,
  COUNTER_HOST,
  COUNTER_DEVICE,
  COUNTER_TIME,
  COUNTER_EVENT_ID,
  COUNTER_IS_MEMORY,
  COUNTER_N_SAMPLES,
  COUNTER_PEAK,
  COUNTER_PEAK_TIME,
};

static const TrcRelationColumn counter_columns[] = {
  [COUNTER_VALUE] = { .key = "value" },
  [COUNTER_UNIT] = { .key = "unit", .type = TRC_CELL_TEXT },
  [COUNTER_NAME] = { .key = "name", .type = TRC_CELL_TEXT, .title = N_ ("Name") },
  [COUNTER_HOST] = { .key = "host", .type = TRC_CELL_TEXT, .title = N_ ("Host") },
  [COUNTER_DEVICE] = { .key = "device", .type = TRC_CELL_TEXT, .title = N_ ("Device") },
  [COUNTER_TIME] = { .key = "time_ps", .type = TRC_CELL_INTEGER },
  [COUNTER_EVENT_ID] = { .key = "event_id", .type = TRC_CELL_INTEGER },
  [COUNTER_IS_MEMORY] = { .key = "memory",
                          .type = TRC_CELL_BOOLEAN,
                          .unit = TRC_UNIT_PLAIN,
                          .in_sql = TRC_SQL_NEVER },
  [COUNTER_N_SAMPLES] = { .key = "n_samples",
                          .type = TRC_CELL_INTEGER,
                          .title = N_ ("Samples"),
                          .unit = TRC_UNIT_COUNT,
                          .in_sql = TRC_SQL_NEVER },
  [COUNTER_PEAK] = { .key = "peak",
                     .title = N_ ("Peak"),
                     .unit = "bytes",
                     .in_sql = TRC_SQL_NEVER },
  [COUNTER_PEAK_TIME] = { .key = "peak_ps",
                          .type = TRC_CELL_INTEGER,
                          .title = N_ ("Reached At"),
                          .unit = TRC_UNIT_TIME,
                          .in_sql = TRC_SQL_NEVER },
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
      if (counter->samples.data[sample].value == TRC_NO_EVENT)
        return trc_cell_null ();
      return trc_cell_integer ((gint64) counter->samples.data[sample].value);
    case COUNTER_IS_MEMORY:
      return trc_cell_boolean (counter->is_memory);
    case COUNTER_N_SAMPLES:
      return trc_cell_integer ((gint64) counter->samples.len);
    case COUNTER_PEAK:
      return get_value (counter, counter->peak);
    case COUNTER_PEAK_TIME:
      return trc_cell_integer (trc_counter_time (counter, counter->peak));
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

TrcTable *
trc_counters_list (const TrcModel *model, GCancellable *cancellable, GError **error)
{
  TrcListing listing;
  g_auto (TrcCursor) cursor = { .relation = &trc_counters_relation, .query = &listing.query };

  trc_listing_init (&listing, model, cancellable);
  trc_listing_add_column (&listing, &cursor, COUNTER_NAME, TRUE);
  trc_listing_add_column (&listing, &cursor, COUNTER_HOST, model->store->hosts->len > 1);
  trc_listing_add_column (&listing, &cursor, COUNTER_DEVICE, TRUE);
  trc_listing_add_column (&listing, &cursor, COUNTER_UNIT, FALSE);
  trc_listing_add_column (&listing, &cursor, COUNTER_IS_MEMORY, FALSE);
  trc_listing_add_column (&listing, &cursor, COUNTER_N_SAMPLES, TRUE);
  trc_listing_add_column (&listing, &cursor, COUNTER_PEAK, TRUE);
  trc_listing_add_column (&listing, &cursor, COUNTER_PEAK_TIME, TRUE);
  trc_listing_add_groups (&listing, &cursor);
  return trc_listing_finish (&listing, error);
}
