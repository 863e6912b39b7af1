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
} TrcSide;

void trc_side_clear (TrcSide *side);
gboolean trc_side_add (TrcSide *side, const char *name, gint64 cost, GError **error);

/* Measures self time. `step_starts` divides the time into steps, or is empty. */
gboolean trc_side_measure (TrcSide *side,
                           TrcModel *model,
                           TrcGrouping by,
                           const TrcFilter *filter,
                           const gint64 *step_starts,
                           gsize n_steps,
                           GCancellable *cancellable,
                           GError **error);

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

/* All costs together, per step if the side has steps. */
gint64 trc_side_sum (const TrcSide *side);

/* Pairs the names of two sides, and lists them with the largest change first. */
TrcTable *trc_compare_sides (const TrcSide *before,
                             const TrcSide *after,
                             const char *title,
                             const char *unit,
                             GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSide, trc_side_clear)
