/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/trc-table.h"
#include "trc-hits.h"

/* Counts the hits by duration, in at most `n_bins` rows. `hits` may be NULL. */
TrcTable *trc_histogram_compute (const TrcHits *hits,
                                 guint n_bins,
                                 GCancellable *cancellable,
                                 GError **error);
