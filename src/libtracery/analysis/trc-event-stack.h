/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-ops.h"

/* The stack that `source` and `source_stack` spell out; 0 without them. */
guint32 trc_stack_from_args (TrcStacks *stacks, const TrcArgs *args);

/* Reads the Python tracer's `$train.py:27 load_batch` into a frame. Gives FALSE for other names. */
gboolean trc_frame_from_python_name (const TrcModel *model,
                                     const TrcHost *host,
                                     const char *name,
                                     TrcStacks *stacks,
                                     TrcFrame *frame);

/* The stack of any event, in the resolver's tree; 0 for none. */
gboolean trc_resolver_find_stack (TrcResolver *resolver,
                                  TrcEventRef event,
                                  guint32 *stack,
                                  gboolean *uncertain,
                                  GError **error);
