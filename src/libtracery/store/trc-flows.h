/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-link-list.h"
#include "trc-store.h"

typedef TRC_VEC (TrcLinkEnd) TrcLinkEnds;

/* Attaches a host's flow points to events, and makes a link of each two that follow each other.
 * `ends` has a list for each track of the store, which gets its ends in the order of its events. */
gboolean trc_flows_link (const TrcStore *store,
                         const TrcHost *host,
                         TrcLinkEnds *ends,
                         GCancellable *cancellable,
                         GError **error);
