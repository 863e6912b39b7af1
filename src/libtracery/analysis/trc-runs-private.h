/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-stages.h"

/* For each track of a device, and each of its ops that has a program but no id for its run: which
 * run of that program it is in, counted from 1. A track without such ops has NULL, and a device
 * without any has no tracks. */
typedef TRC_VEC (guint32 *) TrcRounds;

gboolean
trc_rounds_count (TrcRounds *rounds, TrcHostStage *host, const TrcDevice *device, GError **error);
void trc_rounds_clear (TrcRounds *rounds);
