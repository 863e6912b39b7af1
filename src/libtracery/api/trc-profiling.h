/* SPDX-License-Identifier: MIT */

#pragma once

#include "query/calls/trc-call-graph.h"
#include "tracery.h"

/* How call trees are made, and read, by other public types. */

/* Takes over the reference, and gives NULL for NULL. */
TraceryCallTree *trc_call_tree_wrap (TrcCallTree *tree);
TrcCallTree *trc_call_tree_get (TraceryCallTree *self);

/* Made at the first call, and owned by the tree. */
TrcCallGraph *
trc_call_tree_ensure_graph (TraceryCallTree *self, GCancellable *cancellable, GError **error);

/* NULL for the root, and past the last box. */
TraceryStack *trc_call_graph_dup_stack (const TrcCallGraph *graph, guint32 box);
