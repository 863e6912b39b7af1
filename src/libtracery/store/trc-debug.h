/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-stacks.h"

/* What stack frame files say: where Python created or called each op. */

/* The texts are ids in the pool of the store. */
typedef struct
{
  guint32 key; /* op@function, or exec:NNNNNN:type for an execution */
  guint32 op;  /* the node's name; 0 for an execution */
  guint32 function;
  guint32 type; /* 0 if the file does not say */
  guint32 stack;
  gint64 time_ns; /* Unix time of an execution; else 0 */
} TrcOpStack;

typedef struct
{
  TRC_VEC (TrcOpStack) ops;
} TrcDebug;

void trc_debug_clear (TrcDebug *debug);
