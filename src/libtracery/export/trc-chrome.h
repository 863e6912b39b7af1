/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/events/trc-hits.h"

/* Streams events as Chrome trace JSON, with the links between them and their readings.
 * NULL stands for no events. */
gboolean trc_hits_write_chrome_json (const TrcHits *hits,
                                     GOutputStream *stream,
                                     GCancellable *cancellable,
                                     GError **error);
