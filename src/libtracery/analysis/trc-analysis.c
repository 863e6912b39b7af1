/* SPDX-License-Identifier: MIT */

#include "trc-analysis.h"

void
trc_analysis_free (TrcAnalysis *analysis)
{

  TRC_VEC_FOREACH (track, &analysis->tracks)
    trc_track_free (*track);
  TRC_VEC_FOREACH (counter, &analysis->counters)
    {
      trc_vec_clear (&counter->samples);
      g_free (counter->tree);
    }

  trc_vec_clear (&analysis->steps);
  trc_vec_clear (&analysis->splits);
  trc_vec_clear (&analysis->gaps);
  trc_vec_clear (&analysis->counters);
  trc_vec_clear (&analysis->kinds);
  trc_vec_clear (&analysis->tracks);
  trc_strings_free (analysis->strings);
  g_free (analysis);
}

TrcAnalysis *
trc_analysis_new (const TrcModel *model, GCancellable *cancellable, GError **error)
{
  TrcStage stage = {
    .store = model->store,
    .facts = trc_model_get_facts (model, cancellable, error),
    .cancellable = cancellable,
  };

  if (stage.facts == NULL)
    return NULL;

  stage.analysis = g_new0 (TrcAnalysis, 1);
  stage.analysis->facts = stage.facts;
  stage.analysis->strings = trc_strings_new ();
  if (trc_counters_build (&stage, error) && trc_steps_build (&stage, error) &&
      trc_splits_build (&stage, error) && trc_derived_build (&stage, error) &&
      trc_strings_check (stage.analysis->strings, error))
    return stage.analysis;

  trc_analysis_free (stage.analysis);
  return NULL;
}

/* `key_of` gives the number that the items are ordered by. */
static gsize
find_run (const TrcAnalysis *analysis,
          gsize count,
          guint32 (*key_of) (const TrcAnalysis *, gsize),
          guint32 key,
          gsize *first)
{
  gsize end = 0;

  for (*first = 0; *first < count;)
    {
      gsize middle = *first + (count - *first) / 2;

      end = MAX (end, count);
      if (key_of (analysis, middle) < key)
        *first = middle + 1;
      else
        count = middle;
    }
  for (count = *first; count < end && key_of (analysis, count) == key;)
    count++;
  return count;
}

static guint32
host_of_step (const TrcAnalysis *analysis, gsize i)
{
  return analysis->steps.data[i].host->number;
}

static guint32
device_of_split (const TrcAnalysis *analysis, gsize i)
{
  return analysis->splits.data[i].device->number;
}

gsize
trc_analysis_find_steps (const TrcAnalysis *analysis, const TrcHost *host, gsize *first)
{
  return find_run (analysis, analysis->steps.len, host_of_step, host->number, first);
}

gsize
trc_analysis_find_splits (const TrcAnalysis *analysis, const TrcDevice *device, gsize *first)
{
  return find_run (analysis, analysis->splits.len, device_of_split, device->number, first);
}
