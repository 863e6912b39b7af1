/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-sort.h"
#include "trc-facts.h"
#include "trc-flows.h"
#include "trc-gather.h"
#include "trc-op-census.h"

/* What the files of the pass that reads facts share. */

/* The start of an event that has none on its device's own clock. */
#define TRC_NO_OWN_TIME G_MININT64

/* A stretch of one track, which one thread reads. */
typedef struct
{
  guint32 first;
  guint32 end;
  TrcTrackFacts facts; /* without `ops` and `own_clock`, which the track's chunks share */
  gboolean has_ops;
  gboolean has_own_times;

  /* Ops and marks of their ends that did not meet in the chunk: a link's key, and an event. */
  TrcSortItems open_ops;
  TrcSortItems op_ends;
} TrcChunk;

typedef TRC_VEC (TrcChunk) TrcChunks;

/* With a million kinds, each event meets its own in a cold place; so this is small. */
typedef struct
{
  guint32 op; /* atomic: of its events that have no identity of their own; 0 until one is met */
  guint8 has_record_keys;
  guint8 needs_no_args;
} TrcKindNote;

typedef struct
{
  TrcFacts *facts;
  GCancellable *cancellable;
  TrcKindNote **kinds;    /* by device */
  TrcLinkEnds *flow_ends; /* by track */
  TrcOpCensus census;
  GMutex lock; /* guards the pool of the facts */
} TrcFactsPass;

typedef struct
{
  TrcReader reader;
  TrcResolver resolver;
  TrcGathered gathered;
  TrcOpMemo memo;
  TrcLinkWriter links;
  char padding[TRC_CACHE_LINE]; /* the next worker writes its reader all the time */
} TrcFactsWorker;

/* `tags` are those of the chunk's events, as the worker's reader understands them. */
gboolean trc_chunk_read (TrcChunk *chunk,
                         TrcFactsPass *pass,
                         TrcFactsWorker *worker,
                         const guint64 *tags,
                         GError **error);

/* Gives each op whose end was marked in another chunk that end. */
gboolean trc_facts_join_op_ends (TrcFacts *facts,
                                 const TrcChunks *chunks,
                                 GCancellable *cancellable,
                                 GError **error);

/* Orders and shifts the events that are on their devices' own clocks. */
gboolean trc_facts_settle_own_clocks (TrcFacts *facts, GCancellable *cancellable, GError **error);
