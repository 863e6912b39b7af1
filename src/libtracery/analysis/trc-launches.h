/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-link-index.h"

/* What one host launched, and when it asked for it. Each part is made on first use, by any thread.
 */
typedef struct _TrcLaunches TrcLaunches;

TrcLaunches *
trc_launches_new (const TrcFacts *facts, const TrcHost *host, GCancellable *cancellable);
void trc_launches_free (TrcLaunches *launches);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcLaunches, trc_launches_free)

/* Of the host's events that links of a kind leave. */
const TrcLinkIndex *
trc_launches_get_index (TrcLaunches *launches, TrcLinkKind kind, GError **error);

/* The earliest event with a key. The result has no track if there is none. */
static inline TrcEventRef
trc_launch_find (const TrcLinkIndex *index, guint64 key, gsize *place)
{
  TrcLinked found = trc_link_index_find (index, key, place);

  return found.count > 0 ? trc_linked_get (found, 0) : (TrcEventRef){ 0 };
}

/* The calls that ask for a run of a program, by start. `program` is from the dialect's hash. */
typedef struct
{
  guint64 program;
  gint64 start_ps;
  TrcEventRef event;
} TrcProgramCall;

typedef struct
{
  const TrcProgramCall *data;
  gsize len;
} TrcProgramCalls;

gboolean trc_launches_find_calls (TrcLaunches *launches,
                                  guint64 program,
                                  TrcProgramCalls *calls,
                                  GError **error);

/* A runtime's thread may launch long after it was asked to. This goes back from a launch, through
 * the threads that handed the work on, to the event that issued it. All zeros is a new one, and
 * each thread has its own. */
typedef struct
{
  const TrcTrack *track; /* with these times, the root that was last met */
  gint64 start_ps;
  gint64 end_ps;
} TrcIssueMemo;

gboolean trc_launches_find_issue (TrcLaunches *launches,
                                  TrcIssueMemo *memo,
                                  TrcEventRef *event,
                                  GError **error);
