/* SPDX-License-Identifier: MIT */

#include "trc-chrome-extras.h"

#include "analysis/trc-links.h"

void
trc_chrome_extras_clear (TrcChromeExtras *self)
{
  g_clear_pointer (&self->analysed, trc_model_unref);
  trc_vec_clear (&self->flow_kinds);
  trc_vec_clear (&self->flow_starts);
  trc_vec_clear (&self->flow_ends);
  trc_vec_clear (&self->readings);
}

static gboolean
is_hit (const TrcHits *hits, TrcEventRef event)
{
  if (event.track == NULL || event.track->number >= hits->n_tracks)
    return FALSE;
  return trc_track_hits_has (&hits->tracks[event.track->number], event.index);
}

static gboolean
add_flow (TrcChromeExtras *self, TrcEventRef source, const TrcLink *link)
{
  TrcSortItem start = { .key = trc_event_id (source), .value = self->flow_kinds.len };
  TrcSortItem end = { .key = trc_event_id (link->partner), .value = start.value };

  if (!trc_vec_push (&self->flow_kinds, (guint8) link->kind))
    return FALSE;
  if (!trc_vec_push (&self->flow_starts, start))
    return FALSE;
  return trc_vec_push (&self->flow_ends, end);
}

static gboolean
find_flows (TrcChromeExtras *self, const TrcHits *hits, GCancellable *cancellable, GError **error)
{
  trc_autovec TrcLinks links = { 0 };

  for (guint64 i = 0; i < hits->count; i++)
    {
      TrcEventRef event = trc_hits_get (hits, i);

      if (trc_model_is_derived (hits->model, event.track))
        break;
      if (!trc_keep_going (cancellable, i, error))
        return FALSE;

      links.len = 0;
      if (!trc_links_find_outgoing (hits->model, event, &links, cancellable, error))
        return FALSE;
      TRC_VEC_FOREACH (link, &links)
        if (is_hit (hits, link->partner) && !add_flow (self, event, link))
          return trc_fail_memory (error);
    }
  return trc_sort (self->flow_ends.data, self->flow_ends.len, cancellable, error);
}

/* The stretch of time in which samples that belong to no event are written. */
static void
find_span (const TrcHits *hits, gint64 *start_ps, gint64 *end_ps)
{
  gboolean has_all = hits->count >= hits->model->store->n_events;

  *start_ps = has_all ? G_MININT64 : G_MAXINT64;
  *end_ps = has_all ? G_MAXINT64 : G_MININT64;
  for (guint64 i = 0; !has_all && i < hits->count; i++)
    {
      TrcEventRef event = trc_hits_get (hits, i);

      *start_ps = MIN (*start_ps, trc_event_start (event.track, event.index));
      *end_ps = MAX (*end_ps, trc_event_end (event.track, event.index));
    }
}

static gboolean
find_readings (TrcChromeExtras *self,
               const TrcHits *hits,
               GCancellable *cancellable,
               GError **error)
{
  const TrcAnalysis *analysis = self->analysed->analysis;
  gint64 start_ps = 0, end_ps = 0;

  if (analysis->counters.len > 0)
    find_span (hits, &start_ps, &end_ps);

  for (guint32 number = 0; number < analysis->counters.len; number++)
    {
      const TrcSortItems *samples = &analysis->counters.data[number].samples;

      for (guint32 i = 0; i < samples->len; i++)
        {
          TrcSortItem reading = { .key = samples->data[i].value, .value = trc_pair (number, i) };
          gint64 time_ps = trc_sort_key_value (samples->data[i].key);

          if (reading.key == TRC_NO_EVENT && (time_ps < start_ps || time_ps > end_ps))
            continue;
          if (reading.key != TRC_NO_EVENT &&
              !is_hit (hits, trc_store_find_event (hits->model->store, reading.key)))
            continue;
          if (!trc_vec_push (&self->readings, reading))
            return trc_fail_memory (error);
        }
    }
  return trc_sort (self->readings.data, self->readings.len, cancellable, error);
}

gboolean
trc_chrome_extras_find (TrcChromeExtras *self,
                        const TrcHits *hits,
                        GCancellable *cancellable,
                        GError **error)
{
  if (hits->model->analysis != NULL)
    self->analysed = trc_model_ref (hits->model);
  else
    self->analysed = trc_analyse (hits->model, cancellable, error);
  if (self->analysed == NULL)
    return FALSE;

  if (!find_flows (self, hits, cancellable, error))
    return FALSE;
  return find_readings (self, hits, cancellable, error);
}
