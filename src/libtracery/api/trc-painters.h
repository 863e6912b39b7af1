/* SPDX-License-Identifier: MIT */

#pragma once

#include "paint/timeline/trc-timeline.h"
#include "tracery.h"

/* The app's one way past the public interface: layout, picking and hover.
 * This header is not installed. */

TRC_PRIVATE_API
TrcTimeline *trc_timeline_get_painter (TraceryTimeline *self);
