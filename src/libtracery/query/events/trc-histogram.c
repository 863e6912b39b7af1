/* SPDX-License-Identifier: MIT */

#include "trc-histogram.h"

#include "base/trc-sort.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  gint64 lowest_ps;
  gint64 highest_ps;
  TrcSortItem *bins; /* where each begins, and its count */
  guint n_bins;
} Histogram;

static inline void
for_each_duration (const TrcHits *hits, void (*func) (Histogram *, gint64), Histogram *self)
{
  for (gsize number = 0; number < hits->n_tracks; number++)
    {
      const TrcTrack *track = trc_model_get_track (hits->model, number);

      if (hits->tracks[number].count == 0)
        continue;

      for (guint64 word = 0; word * 64 < track->n_events; word++)
        for (guint64 bits = hits->tracks[number].bits[word]; bits != 0; bits &= bits - 1)
          func (self,
                trc_event_duration (track, (guint32) (word * 64 + (guint) __builtin_ctzll (bits))));
    }
}

static void
widen (Histogram *self, gint64 duration_ps)
{
  self->lowest_ps = MIN (self->lowest_ps, duration_ps);
  self->highest_ps = MAX (self->highest_ps, duration_ps);
}

static void
count (Histogram *self, gint64 duration_ps)
{
  gsize next = trc_sort_search (self->bins, self->n_bins, (guint64) duration_ps + 1);

  self->bins[next - 1].value++;
}

/* Bins grow geometrically where the durations span more than a factor of a hundred. */
static void
place_bins (Histogram *self, guint n_wanted)
{
  gboolean is_geometric = self->lowest_ps > 0 && self->highest_ps / 100 > self->lowest_ps;
  double lowest = (double) self->lowest_ps;

  for (guint i = 0; i < n_wanted; i++)
    {
      double part = (double) i / n_wanted;
      double offset_ps = (double) (self->highest_ps - self->lowest_ps) * part;
      guint64 from_ps;

      if (is_geometric)
        offset_ps = lowest * (pow ((double) self->highest_ps / lowest, part) - 1);

      from_ps = (guint64) self->lowest_ps + (guint64) offset_ps;
      if (self->n_bins == 0 || from_ps > self->bins[self->n_bins - 1].key)
        self->bins[self->n_bins++].key = from_ps;
    }

  self->bins[self->n_bins].key = (guint64) self->highest_ps;
}

TrcTable *
trc_histogram_compute (const TrcHits *hits, guint n_bins, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();
  g_autofree TrcSortItem *bins = g_new0 (TrcSortItem, n_bins + 1);
  Histogram self = { .lowest_ps = G_MAXINT64, .bins = bins };

  trc_table_add_column (table, "from_ps", _ ("From"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "to_ps", _ ("To"), TRC_UNIT_DURATION);
  trc_table_add_column (table, "count", _ ("Count"), TRC_UNIT_COUNT);
  if (hits == NULL || hits->count == 0)
    return trc_table_finish (g_steal_pointer (&table), NULL, error);

  for_each_duration (hits, widen, &self);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  place_bins (&self, n_bins);
  for_each_duration (hits, count, &self);
  for (guint i = 0; i < self.n_bins; i++)
    {
      trc_table_add_integer (table, (gint64) bins[i].key);
      trc_table_add_integer (table, (gint64) bins[i + 1].key);
      trc_table_add_integer (table, (gint64) bins[i].value);
    }

  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}
