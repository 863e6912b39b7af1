/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/events/trc-totals.h"

/* One name's cost on one side of a comparison. */
typedef struct
{
  gint64 total;
  double squares; /* the sum over steps of the cost's square */
  gboolean is_present;

  /* For an op: its name without the compiler's number, with its scope and line, and with its scope.
   */
  guint32 keys[2];
  guint32 scope;
} TrcCost;

typedef struct
{
  TrcStrings *names;       /* shared by both sides; not owned */
  TRC_VEC (TrcCost) costs; /* by the id of the name */
  gsize n_steps;           /* 0 when costs are not per step */
  gint64 mean_step_ps;
  gint64 period_ps; /* the mean time from one step to the next, with what lies between them */
} TrcSide;

void trc_side_clear (TrcSide *side);
gboolean trc_side_add (TrcSide *side, const char *name, gint64 cost, GError **error);

/* The id of the row for events of a name. The markers of all steps share one. */
guint32 trc_side_name_events (TrcSide *side, const TrcStore *store, const char *name);

/* Adds the self time of each whole step, or for ops their own time. The model must have steps. */
gboolean trc_side_measure_steps (TrcSide *side,
                                 TrcModel *analysed,
                                 TrcGrouping by,
                                 const TrcFilter *filter,
                                 GCancellable *cancellable,
                                 GError **error);
gboolean trc_side_add_by_id (TrcSide *side, guint32 name, gint64 cost, GError **error);

typedef struct
{
  TrcModel *model;
  const TrcFilter *filter;
} TrcPart;

/* Measures two parts of captures: per step if both have steps, and neither is a range of time. */
gboolean trc_sides_measure (TrcSide *before,
                            TrcSide *after,
                            const TrcPart parts[2],
                            TrcGrouping by,
                            GCancellable *cancellable,
                            GError **error);

static inline gint64
trc_side_per_step (const TrcSide *side, gint64 total)
{
  return total / (gint64) MAX (side->n_steps, 1);
}

/* All costs together, per step if the side has steps. */
gint64 trc_side_sum (const TrcSide *side);

/* By how much the whole grew, where 1 is double. With steps that is the step, or the time from one
 * to the next if that grew more. The rows decide only without steps, or if `by_rows`: they add up
 * all threads, so they grow when work is spread out to get it done sooner. */
double trc_sides_get_growth (const TrcSide *before, const TrcSide *after, gboolean by_rows);

/* Pairs the names of two sides, and lists them with the largest change first. */
TrcTable *trc_compare_sides (const TrcSide *before,
                             const TrcSide *after,
                             const char *title,
                             const char *unit,
                             GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSide, trc_side_clear)
