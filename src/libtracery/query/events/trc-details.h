/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-model.h"
#include "query/trc-table.h"

/* A table of what is known about an op, in words; empty for most other events. */
TrcTable *trc_details_list (const TrcModel *model, TrcEventRef event, GError **error);
