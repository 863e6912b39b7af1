/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-sort.h"
#include "trc-model.h"

typedef struct
{
  TrcTrack track;         /* its tags hold event ids in place of file offsets */
  const TrcTrack *source; /* NULL for a row of the whole device */

} TrcDerivedTrack;

typedef enum
{
  TRC_STEPS_ANNOTATED,
  TRC_STEPS_STORED,   /* on a device's own Steps track */
  TRC_STEPS_INFERRED, /* from the runs of the main module */
} TrcStepOrigin;

typedef struct
{
  const TrcHost *host;
  const char *name;
  gint64 number;
  gint64 start_ps, end_ps;
  guint64 event;
  TrcStepOrigin origin;
} TrcStep;

const char *trc_step_get_origin_name (const TrcStep *step);

/* How one device spent one step, or with no steps its whole active time. */
typedef struct
{
  const TrcDevice *device;
  guint32 step; /* TRC_NONE without steps */
  gint64 start_ps, end_ps;
  gint64 work_start_ps, work_end_ps; /* of what the step launched there; equal for nothing */
  gint64 class_ps[TRC_N_OP_CLASSES]; /* each instant counted once */
  gint64 communication_ps;           /* hidden behind compute or not */
} TrcSplit;

typedef struct
{
  const TrcDevice *device;
  gint64 start_ps, end_ps;
} TrcGap;

typedef TRC_VEC (TrcGap) TrcGaps;

typedef struct
{
  const TrcDevice *device;
  const char *name;
  const char *unit; /* "bytes" for an allocator */
  gboolean is_memory;
  TrcSortItems samples; /* a time's sort key and an event id, in time order */
  double *tree;         /* of maxima, whose second half is the samples' values */
  gsize peak;           /* the first sample with the highest value */
  double lowest;
} TrcCounter;

/* What takes a pass over every event's arguments. Immutable once it is made. */
struct _TrcAnalysis
{
  const TrcFacts *facts;
  TrcStrings *strings;

  TRC_VEC (TrcStep) steps;       /* by host, then in time order */
  TRC_VEC (TrcSplit) splits;     /* by device, then by step */
  TrcGaps gaps;                  /* the longest first */
  TRC_VEC (TrcCounter) counters; /* by device */
  TRC_VEC (TrcKind) kinds;       /* of all derived tracks */
  TRC_VEC (TrcTrack *) tracks;   /* TrcDerivedTrack, by device and then by source */
};

TrcAnalysis *trc_analysis_new (const TrcModel *model, GCancellable *cancellable, GError **error);
void trc_analysis_free (TrcAnalysis *analysis);

/* The stages, each in its own file and in this order. */
typedef struct
{
  const TrcStore *store;
  const TrcFacts *facts;
  TrcAnalysis *analysis;
  GCancellable *cancellable;
} TrcStage;

gboolean trc_counters_build (const TrcStage *stage, GError **error);
gboolean trc_steps_build (const TrcStage *stage, GError **error);
gboolean trc_splits_build (const TrcStage *stage, GError **error);
gboolean trc_derived_build (const TrcStage *stage, GError **error);

/* The steps of a host are from `first` up to the result. */
gsize trc_analysis_find_steps (const TrcAnalysis *analysis, const TrcHost *host, gsize *first);
gsize trc_analysis_find_splits (const TrcAnalysis *analysis, const TrcDevice *device, gsize *first);

static inline gint64
trc_counter_time (const TrcCounter *counter, gsize sample)
{
  return trc_sort_key_value (counter->samples.data[sample].key);
}

static inline double
trc_counter_value (const TrcCounter *counter, gsize sample)
{
  return counter->tree[counter->samples.len + sample];
}

/* How many samples lie before a time. */
static inline gsize
trc_counter_search (const TrcCounter *counter, gint64 time_ps)
{
  return trc_sort_search (counter->samples.data, counter->samples.len, trc_sort_key (time_ps));
}

/* The highest value of the samples from `first` up to `end`. */
double trc_counter_find_max (const TrcCounter *counter, gsize first, gsize end);
char *trc_counter_format (const TrcCounter *counter, double value);
char *trc_counter_dup_title (const TrcCounter *counter);
