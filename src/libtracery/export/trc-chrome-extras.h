/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-analysis.h"
#include "query/events/trc-hits.h"

/* What is written after an event: the ends of flows, and readings of counters. Each list is in the
 * order of its keys, which are event ids. A flow is there only if both its events are. */
typedef struct
{
  TrcModel *analysed;
  TRC_VEC (guint8) flow_kinds; /* TrcLinkKind, by flow */
  TrcSortItems flow_starts;    /* the values number the flows */
  TrcSortItems flow_ends;
  TrcSortItems readings; /* the values are pairs of a counter and a sample */
} TrcChromeExtras;

gboolean trc_chrome_extras_find (TrcChromeExtras *self,
                                 const TrcHits *hits,
                                 GCancellable *cancellable,
                                 GError **error);
void trc_chrome_extras_clear (TrcChromeExtras *self);
