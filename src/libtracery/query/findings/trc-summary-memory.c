/* SPDX-License-Identifier: MIT */

/* Tables of counters, and of the allocations behind a memory counter. */

#include "trc-summary.h"

#include <glib/gi18n-lib.h>

TrcTable *
trc_summary_list_counters (const TrcModel *model, GError **error)
{
  TrcTable *table = trc_table_new ();

  trc_table_add_column (table, "name", _ ("Name"), TRC_UNIT_TEXT);
  trc_summary_add_device_columns (table, model);
  trc_table_add_column (table, "unit", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "memory", NULL, TRC_UNIT_PLAIN);
  trc_table_add_column (table, "n_samples", _ ("Samples"), TRC_UNIT_COUNT);
  trc_table_add_column (table, "peak", _ ("Peak"), "bytes");
  trc_table_add_column (table, "peak_ps", _ ("Reached At"), TRC_UNIT_TIME);

  TRC_VEC_FOREACH (counter, &model->analysis->counters)
    {
      double peak = trc_counter_value (counter, counter->peak);

      trc_table_add_text (table, counter->name);
      trc_summary_add_device (table, counter->device);
      trc_table_add_text (table, counter->unit);
      trc_table_add_boolean (table, counter->is_memory);
      trc_table_add_integer (table, (gint64) counter->samples.len);
      if (counter->is_memory)
        trc_table_add_integer (table, (gint64) CLAMP (peak, -9e18, 9e18));
      else
        trc_table_add_real (table, peak);
      trc_table_add_integer (table, trc_counter_time (counter, counter->peak));
    }
  return trc_table_finish (table, NULL, error);
}

typedef TRC_VEC (guint64)
    Blocks; /* by address: the id of the event that allocated it plus 1, or 0 once freed */

static gboolean
replay (const TrcModel *model,
        const TrcCounter *counter,
        gsize end,
        Blocks *blocks,
        GCancellable *cancellable,
        GError **error)
{
  g_auto (TrcIndex) addresses = { 0 };
  g_auto (TrcReader) reader = { 0 };

  for (gsize i = 0; i < end; i++)
    {
      TrcEventRef event = trc_store_find_event (model->store, counter->samples.data[i].value);
      const TrcArgs *args = trc_reader_read_event (&reader, event.track, event.index, error);
      guint32 number;
      gint64 address;

      if (args == NULL || !trc_keep_going (cancellable, i * 64, error))
        return FALSE;
      if (!trc_args_get_integer (args, TRC_KEY_ADDRESS, &address))
        continue;
      if ((number = trc_index_add (&addresses, (guint64) address)) == TRC_NONE ||
          !trc_vec_extend (blocks, (gsize) number + 1))
        return trc_fail_memory (error);
      blocks->data[number] =
          g_str_equal (trc_event_kind (event.track, event.index)->name, "MemoryDeallocation")
              ? 0
              : trc_event_id (event) + 1;
    }
  return TRUE;
}

static void
add_allocation (TrcTable *table,
                const char *name,
                gint64 size,
                const char *shape,
                TrcEventRef event)
{
  trc_table_add_text (table, name);
  trc_table_add_integer (table, size);
  trc_table_add_text (table, shape);
  trc_table_add_known (table, event.track != NULL,
                       event.track != NULL ? trc_event_start (event.track, event.index) : 0);
  trc_table_add_known (table, event.track != NULL,
                       event.track != NULL ? (gint64) trc_event_id (event) : 0);
}

TrcTable *
trc_summary_list_allocations (const TrcModel *model,
                              gsize number,
                              gint64 time_ps,
                              GCancellable *cancellable,
                              GError **error)
{
  const TrcCounter *counter =
      number < model->analysis->counters.len ? &model->analysis->counters.data[number] : NULL;
  gsize end = counter != NULL && counter->is_memory
                  ? trc_counter_search (counter, trc_add (time_ps, 1))
                  : 0;
  g_autoptr (TrcTable) table = trc_table_new ();
  g_auto (TrcReader) reader = { 0 };
  trc_autovec Blocks blocks = { 0 };
  gint64 rest;

  /* A block can be freed in the very picosecond of the peak. */
  if (end > 0 && time_ps == trc_counter_time (counter, counter->peak))
    end = counter->peak + 1;
  if (!replay (model, counter, end, &blocks, cancellable, error))
    return NULL;

  trc_table_add_column (table, "name", _ ("Allocated For"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "bytes", _ ("Size"), "bytes");
  trc_table_add_column (table, "shape", _ ("Shape"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "start_ps", _ ("Since"), TRC_UNIT_TIME);
  trc_table_add_column (table, "event_id", NULL, TRC_UNIT_PLAIN);

  rest = end > 0 ? (gint64) CLAMP (trc_counter_value (counter, end - 1), 0, 9e18) : 0;
  TRC_VEC_FOREACH (block, &blocks)
    {
      TrcEventRef event =
          *block != 0 ? trc_store_find_event (model->store, *block - 1) : (TrcEventRef){ 0 };
      g_autofree char *op = NULL;
      g_autofree char *shape = NULL;
      const TrcArgs *args;
      gint64 size;

      if (event.track == NULL)
        continue;
      if ((args = trc_reader_read_event (&reader, event.track, event.index, error)) == NULL)
        return NULL;

      op = trc_args_dup_text (args, TRC_KEY_TF_OP);
      shape = trc_args_dup_text (args, TRC_KEY_SHAPE);
      size = MAX (trc_args_integer_or (args, TRC_KEY_ALLOCATION_BYTES, 0), 0);
      add_allocation (table, op != NULL && *op != '\0' ? op : _ ("(not recorded)"), size, shape,
                      event);
      rest = trc_add (rest, -size);
    }
  if (rest > 0)
    add_allocation (table, _ ("(reserved, or allocated before the capture)"), rest, NULL,
                    (TrcEventRef){ 0 });
  return trc_table_finish (g_steal_pointer (&table), "bytes", error);
}
