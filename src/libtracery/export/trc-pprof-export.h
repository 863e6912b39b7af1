/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-stacks.h"

/* Writes weights, by stack id, as a gzipped pprof profile with one sample type. */
gboolean trc_pprof_export (const TrcStacks *stacks,
                           const gint64 *weights,
                           const char *type,
                           const char *unit,
                           GOutputStream *stream,
                           GCancellable *cancellable,
                           GError **error);
