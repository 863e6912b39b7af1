/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-ops.h"

/* Numbers the distinct ops that several threads meet, and describes each once afterwards. */
typedef struct
{
  const TrcModel *model;
  GMutex lock;
  TrcIndex identities;
  TRC_VEC (TrcEventRef) examples; /* an event of each identity */
} TrcOpCensus;

/* What one thread has met, so that it seldom needs the lock. All zeros is a new one. */
typedef struct
{
  TrcIndex identities;
  TrcIds ops;
  TrcReader reader;
} TrcOpMemo;

void trc_op_census_init (TrcOpCensus *census, const TrcModel *model);
void trc_op_census_clear (TrcOpCensus *census);
void trc_op_memo_clear (TrcOpMemo *memo);

/* Gives the number of an event's op, or 0 when memory runs out. `kind_op` starts as 0, and all
 * threads pass the same one for the events of a kind. */
guint32 trc_op_census_count (TrcOpCensus *census,
                             TrcOpMemo *memo,
                             TrcEventRef event,
                             const TrcArgs *args,
                             gboolean is_node,
                             guint32 *kind_op);

/* Fills the list of ops. */
gboolean trc_op_census_describe (const TrcOpCensus *census,
                                 TrcOps *ops,
                                 GCancellable *cancellable,
                                 GError **error);
