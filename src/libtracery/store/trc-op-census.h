/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-facts.h"

/* Numbers the distinct ops that several threads meet, and describes each once afterwards. */
typedef struct
{
  GMutex lock;
  TrcIndex identities;
  TRC_VEC (TrcEventRef) examples; /* an event of each identity */
} TrcOpCensus;

/* What one thread has met, so that it seldom needs the lock. All zeros is a new one. */
typedef struct
{
  TrcIndex identities;
  TrcIds ops;
} TrcOpMemo;

void trc_op_census_init (TrcOpCensus *census);
void trc_op_census_clear (TrcOpCensus *census);
void trc_op_memo_clear (TrcOpMemo *memo);

/* Gives the number of an event's op, or 0 when memory runs out. `kind_op` starts as 0, and all
 * threads pass the same one for the events of a kind. */
guint32 trc_op_census_count (TrcOpCensus *census,
                             TrcOpMemo *memo,
                             TrcEventRef event,
                             guint64 identity,
                             guint32 *kind_op);

/* Fills the list of ops. */
gboolean trc_op_census_describe (const TrcOpCensus *census,
                                 TrcFacts *facts,
                                 const TrcStore *debug,
                                 GCancellable *cancellable,
                                 GError **error);
