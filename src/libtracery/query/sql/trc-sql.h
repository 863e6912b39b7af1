/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-model.h"
#include "query/trc-table.h"

/* Runs one read-only statement on virtual tables over the model; docs/sql.md lists them. */
TrcTable *
trc_sql_query (TrcModel *model, const char *text, GCancellable *cancellable, GError **error);
