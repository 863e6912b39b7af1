/* SPDX-License-Identifier: MIT */

/* The table of the allocations behind a memory counter. */

#include "trc-summary.h"

#include "base/trc-search.h"
#include "query/trc-words.h"

#include <glib/gi18n-lib.h>

/* What last happened at an address. */
typedef struct
{
  const TrcTrack *track;
  const TrcReading *reading;
} Block;

typedef TRC_VEC (Block) Blocks;

static Block
find_reading (const TrcModel *model, guint64 id)
{
  TrcEventRef event = trc_store_find_event (model->store, id);
  const TrcTrackFacts *facts = &model->analysis->facts->tracks[event.track->number];
  gsize place =
      TRC_LOWER_BOUND (i, 0, facts->readings.len, facts->readings.data[i].event < event.index);

  return (Block){ .track = event.track, .reading = &facts->readings.data[place] };
}

static gboolean
replay (const TrcModel *model,
        const TrcCounter *counter,
        gsize end,
        Blocks *blocks,
        GCancellable *cancellable,
        GError **error)
{
  g_auto (TrcIndex) addresses = { 0 };

  for (gsize i = 0; i < end; i++)
    {
      Block block = find_reading (model, counter->samples.data[i].value);
      guint32 number;

      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
      if (!block.reading->has_address)
        continue;

      number = trc_index_add (&addresses, block.reading->address);
      if (number == TRC_NONE || !trc_vec_extend (blocks, (gsize) number + 1))
        return trc_fail_memory (error);

      blocks->data[number] = block;
    }

  return TRUE;
}

static void
add_block (TrcTable *table, const TrcStrings *strings, const Block *block)
{
  const TrcReading *reading = block->reading;

  trc_table_add_text (table, reading->owner != 0 ? trc_strings_get (strings, reading->owner)
                                                 : TRC_NO_OWNER);
  trc_table_add_integer (table, reading->size);
  trc_table_add_text (table,
                      reading->shape != 0 ? trc_strings_get (strings, reading->shape) : NULL);
  trc_table_add_integer (table, trc_event_start (block->track, reading->event));
  trc_table_add_integer (table, (gint64) (block->track->first_id + reading->event));
}

static void
add_rest (TrcTable *table, gint64 size)
{
  trc_table_add_text (table, TRC_NO_ALLOCATION);
  trc_table_add_integer (table, size);
  trc_table_add_null (table);
  trc_table_add_null (table);
  trc_table_add_null (table);
}

/* How many samples lie at or before a time. A block can be freed in the very picosecond of the
 * peak. */
static gsize
count_samples (const TrcCounter *counter, gint64 time_ps)
{
  if (time_ps == trc_counter_time (counter, counter->peak))
    return counter->peak + 1;

  return trc_counter_search (counter, trc_add (time_ps, 1));
}

TrcTable *
trc_summary_list_allocations (const TrcModel *model,
                              gsize number,
                              gint64 time_ps,
                              GCancellable *cancellable,
                              GError **error)
{
  const TrcAnalysis *analysis = model->analysis;
  g_autoptr (TrcTable) table = trc_table_new ();
  trc_autovec Blocks blocks = { 0 };
  gint64 rest = 0;

  if (number < analysis->counters.len && analysis->counters.data[number].is_memory)
    {
      const TrcCounter *counter = &analysis->counters.data[number];
      gsize end = count_samples (counter, time_ps);

      if (!replay (model, counter, end, &blocks, cancellable, error))
        return NULL;
      if (end > 0)
        rest = (gint64) CLAMP (trc_counter_value (counter, end - 1), 0, 9e18);
    }

  trc_table_add_column (table, "name", _ ("Allocated For"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "bytes", _ ("Size"), "bytes");
  trc_table_add_column (table, "shape", _ ("Shape"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "start_ps", _ ("Since"), TRC_UNIT_TIME);
  trc_table_add_column (table, "event_id", NULL, TRC_UNIT_PLAIN);
  TRC_VEC_FOREACH (block, &blocks)
    {
      if (block->reading->is_release)
        continue;

      add_block (table, analysis->facts->strings, block);
      rest = trc_add (rest, -block->reading->size);
    }

  if (rest > 0)
    add_rest (table, rest);
  return trc_table_finish (g_steal_pointer (&table), "bytes", error);
}
