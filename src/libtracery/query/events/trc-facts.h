/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-model.h"
#include "query/trc-table.h"

/* A table of what is known about an op, in words; empty for most other events. */
TrcTable *trc_facts_list (const TrcModel *model, TrcEventRef event, GError **error);

/* A value of the `key:value key:value` text of a launch or copy; NULL if it is absent. */
char *trc_details_dup_field (const char *details, const char *key);
