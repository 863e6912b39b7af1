/* SPDX-License-Identifier: MIT */

#pragma once

#include "paint/flame/trc-flame.h"
#include "tracery.h"

/* As trc-painters.h, for the flame graph. This header is not installed. */

TRC_PRIVATE_API
TrcFlame *trc_flame_graph_get_painter (TraceryFlameGraph *self);

/* The heaviest stack that ends in a box, or NULL. Bottom-up, that would be upside down, so it is
 * the box's frame alone. */
TRC_PRIVATE_API
TraceryStack *trc_flame_graph_dup_stack (TraceryFlameGraph *self, guint32 box);

/* Its innermost frame, at a cost that does not grow with the depth. */
TRC_PRIVATE_API
TraceryFrame *trc_flame_graph_dup_frame (TraceryFlameGraph *self, guint32 box);

/* The slow half of setting a highlight, for any thread: gives what trc_flame_set_matches() takes.
 */
TRC_PRIVATE_API
guint8 *trc_flame_graph_match (TraceryFlameGraph *self, TraceryFilter *filter, double *share);
