/* SPDX-License-Identifier: MIT */

/* Tables that point at single events: gaps, compilations and links. */

#include "trc-summary.h"

#include "analysis/trc-links.h"

#include "query/events/trc-sweep.h"

#include <glib/gi18n-lib.h>

void
trc_summary_add_device_columns (TrcTable *table, const TrcModel *model)
{
  trc_table_add_column (table, "host", model->store->hosts->len > 1 ? _ ("Host") : NULL,
                        TRC_UNIT_TEXT);
  trc_table_add_column (table, "device", _ ("Device"), TRC_UNIT_TEXT);
}

void
trc_summary_add_device (TrcTable *table, const TrcDevice *device)
{
  trc_table_add_text (table, device->host->name);
  trc_table_add_text (table, device->name);
}

void
trc_summary_add_span_columns (TrcTable *table)
{
  trc_table_add_column (table, "start_ps", _ ("Start"), TRC_UNIT_TIME);
  trc_table_add_column (table, "duration_ps", _ ("Duration"), TRC_UNIT_DURATION);
}

void
trc_summary_add_span (TrcTable *table, gint64 start_ps, gint64 end_ps)
{
  trc_table_add_integer (table, start_ps);
  trc_table_add_integer (table, end_ps - start_ps);
}

static void
add_event_columns (TrcTable *table, const TrcModel *model)
{
  trc_table_add_column (table, "name", _ ("Name"), TRC_UNIT_TEXT);
  trc_summary_add_device_columns (table, model);
  trc_table_add_column (table, "track", _ ("Track"), TRC_UNIT_TEXT);
  trc_summary_add_span_columns (table);
  trc_table_add_column (table, "event_id", NULL, TRC_UNIT_PLAIN);
}

static void
add_event (TrcTable *table, TrcEventRef event)
{
  trc_table_add_text (table, trc_event_kind (event.track, event.index)->name);
  trc_summary_add_device (table, event.track->device);
  trc_table_add_text (table, event.track->name);
  trc_summary_add_span (table, trc_event_start (event.track, event.index),
                        trc_event_end (event.track, event.index));
  trc_table_add_integer (table, (gint64) trc_event_id (event));
}

/* The shortest host event that covers half of the gap says most. One on the
 * thread that runs the steps comes first, unless it is the step itself. */
static TrcEventRef
explain_gap (const TrcModel *model, const TrcGap *gap)
{
  gint64 half_ps = (gap->end_ps - gap->start_ps) / 2, middle_ps = gap->start_ps + half_ps;
  gsize first, end = trc_analysis_find_steps (model->analysis, gap->device->host, &first);
  TrcEventRef step =
      first < end ? trc_store_find_event (model->store, model->analysis->steps.data[first].event)
                  : (TrcEventRef){ 0 };
  trc_autovec TrcIds alive = { 0 };
  TrcEventRef best = { 0 };
  guint64 best_rank = G_MAXUINT64;

  TRC_VEC_FOREACH (item, &model->store->tracks)
    {
      const TrcTrack *track = *item;

      if (track->device->host != gap->device->host || track->device->type != TRC_DEVICE_CPU)
        continue;
      alive.len = 0;
      trc_collect_alive (track, trc_track_search (track, middle_ps + 1), middle_ps - 1, &alive);
      TRC_VEC_FOREACH (event, &alive)
        {
          gboolean is_preferred =
              track == step.track &&
              trc_event_kind (track, *event)->name != trc_event_kind (track, step.index)->name;
          guint64 rank = is_preferred ? (guint64) trc_event_duration (track, *event)
                                      : trc_sort_key (trc_event_duration (track, *event));

          if (rank <= best_rank && MIN (trc_event_end (track, *event), gap->end_ps) -
                                           MAX (trc_event_start (track, *event), gap->start_ps) >=
                                       half_ps)
            {
              best = (TrcEventRef){ track, *event };
              best_rank = rank;
            }
        }
    }
  return best;
}

TrcTable *
trc_summary_list_gaps (const TrcModel *model, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();

  trc_summary_add_device_columns (table, model);
  trc_summary_add_span_columns (table);
  trc_table_add_column (table, "name", _ ("Meanwhile on the Host"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "event_id", NULL, TRC_UNIT_PLAIN);

  TRC_VEC_FOREACH (gap, &model->analysis->gaps)
    {
      TrcEventRef cause = explain_gap (model, gap);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      trc_summary_add_device (table, gap->device);
      trc_summary_add_span (table, gap->start_ps, gap->end_ps);
      trc_table_add_text (
          table, cause.track != NULL ? trc_event_kind (cause.track, cause.index)->name : NULL);
      trc_table_add_known (table, cause.track != NULL,
                           cause.track != NULL ? (gint64) trc_event_id (cause) : 0);
    }
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}

static gboolean
add_compilations (TrcTable *table,
                  const TrcDevice *device,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autofree guint8 *compiles = trc_new (guint8, device->kinds.len);
  gboolean any = FALSE;

  if (compiles == NULL)
    return trc_fail_memory (error);
  for (gsize i = 0; i < device->kinds.len; i++)
    any |= compiles[i] = (device->kinds.data[i].roles & TRC_KIND_COMPILATION) != 0;

  TRC_VEC_FOREACH (track, &device->tracks)
    {
      gint64 covered_ps = G_MININT64;

      for (guint32 i = 0; any && i < (*track)->n_events; i++)
        {
          if (!trc_keep_going (cancellable, i, error))
            return FALSE;
          if (!compiles[trc_event_kind_id ((*track), i)] || trc_event_end (*track, i) <= covered_ps)
            continue;
          covered_ps = trc_event_end (*track, i);
          add_event (table, (TrcEventRef){ *track, i });
        }
    }
  return TRUE;
}

TrcTable *
trc_summary_list_compilations (const TrcModel *model, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();

  add_event_columns (table, model);
  TRC_VEC_FOREACH (device, &model->store->devices)
    if (!trc_device_is_accelerator (*device) &&
        !add_compilations (table, *device, cancellable, error))
      return NULL;
  return trc_table_finish (g_steal_pointer (&table), "duration_ps", error);
}

TrcTable *
trc_summary_list_links (const TrcModel *model,
                        TrcEventRef event,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();

  trc_autovec TrcLinks links = { 0 };

  if (event.track != NULL && !trc_links_find (model, event, &links, cancellable, error))
    return NULL;

  add_event_columns (table, model);
  trc_table_add_column (table, "kind", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "direction", NULL, TRC_UNIT_TEXT);
  TRC_VEC_FOREACH (link, &links)
    {
      add_event (table, link->partner);
      trc_table_add_text (table, trc_link_kind_get_name (link->kind));
      trc_table_add_text (table, link->is_outgoing ? "out" : "in");
    }
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}
