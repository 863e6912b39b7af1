/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/events/trc-filter.h"

/* The ways in which a capture's events can be read as stacks. */
typedef enum
{
  TRC_EVENT_STACKS_NESTING, /* each event below its parent */
  TRC_EVENT_STACKS_PYTHON,  /* each op below the Python frames that made it */
  TRC_EVENT_STACKS_SCOPES,  /* each op below its name scopes */
} TrcEventStacks;

/* What a call tree is built from. */
typedef struct
{
  TrcStacks *stacks;
  gint64 *self; /* by stack id */
} TrcWeights;

void trc_weights_clear (TrcWeights *weights);

/* Weighs by self time in picoseconds, clipped to the filter's range. */
gboolean trc_weigh_events (TrcModel *model,
                           TrcEventStacks which,
                           const TrcFilter *filter,
                           TrcWeights *weights,
                           GCancellable *cancellable,
                           GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcWeights, trc_weights_clear)
