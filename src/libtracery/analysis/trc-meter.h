/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-analysis.h"

#define TRC_MAX_GAPS 20

/* How much time, up to some moment, lies in the union of compute; of compute and communication; of
 * all three classes; and of communication alone. */
#define TRC_N_UNIONS (TRC_N_OP_CLASSES + 1)

typedef struct
{
  gint64 ps[TRC_N_UNIONS];
} TrcBusy;

/* Measures one processor's windows and finds its gaps, from pieces of work that come a batch at a
 * time. It holds no more of them than one batch. */
typedef struct
{
  TrcActivity *activity;
  TrcSortItems pieces[TRC_N_OP_CLASSES]; /* of the batch: a start's sort key, and an end */
  gboolean has_steps;
  gint64 first_ps; /* of all work */
  gint64 min_gap_ps;
  TrcBusy busy;
  gint64 reach_ps[TRC_N_UNIONS];
  TRC_VEC (TrcBusy) at_edges;
  TrcGaps gaps;
  gboolean out_of_memory;
} TrcMeter;

gboolean
trc_meter_init (TrcMeter *self, TrcActivity *activity, gint64 median_step_ps, GError **error);
void trc_meter_clear (TrcMeter *self);

static inline void
trc_meter_add (TrcMeter *self, TrcOpClass op_class, gint64 start_ps, gint64 end_ps)
{
  TrcSortItem piece = { .key = trc_sort_key (start_ps), .value = (guint64) end_ps };

  if (!trc_vec_push (&self->pieces[op_class], piece))
    self->out_of_memory = TRUE;
}

/* Call when every piece that starts before a time has been added. */
gboolean trc_meter_advance (TrcMeter *self, gint64 until_ps, GError **error);

/* Fills in the splits of the activity. */
gboolean trc_meter_finish (TrcMeter *self, GError **error);

/* Keeps the longest, and of equals the first. Gives FALSE when memory runs out. */
gboolean trc_gaps_add (TrcGaps *gaps, TrcGap gap);
