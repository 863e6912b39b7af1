/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-catalog.h"

/* Finds a TensorFlow event's stack in the stack frame files. Graph optimisation
 * renames and inlines nodes, so this goes by rules and can be unsure. */

typedef struct
{
  guint32 stack; /* in the debug store; 0 for none */
  gboolean uncertain;
} TrcJoin;

/* The function that was running an op's event, or NULL. */
const char *trc_join_find_function (const TrcModel *model, TrcEventRef event, TrcReader *reader);

TrcJoin trc_join_node (const TrcModel *model, const char *node, const char *function);

/* For an `EagerLocalExecute: Type` event. */
TrcJoin trc_join_eager_call (const TrcModel *model, TrcEventRef event);
