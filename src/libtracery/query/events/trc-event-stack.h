/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-model.h"

/* The stack of any event, in the resolver's tree; 0 for none. */
gboolean trc_event_find_stack (const TrcModel *model,
                               TrcResolver *resolver,
                               TrcEventRef event,
                               guint32 *stack,
                               gboolean *uncertain,
                               GError **error);
