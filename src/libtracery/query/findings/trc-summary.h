/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-analysis.h"
#include "query/events/trc-hits.h"
#include "query/trc-table.h"

/* The tables that explain a capture; docs/analysis.md defines each figure. The model must be
 * analysed. */

/* Self time by name in a step, against the median step of its host and name. */
TrcTable *
trc_summary_explain_step (TrcModel *model, gsize step, GCancellable *cancellable, GError **error);
TrcTable *
trc_summary_list_splits (const TrcModel *model, GCancellable *cancellable, GError **error);
TrcTable *trc_summary_list_devices (const TrcModel *model, GError **error);

TrcTable *trc_summary_list_gaps (const TrcModel *model, GCancellable *cancellable, GError **error);
TrcTable *
trc_summary_list_compilations (const TrcModel *model, GCancellable *cancellable, GError **error);

/* Where a figure rests on a guess, or covers only part of the work. */
TrcTable *trc_summary_list_notes (const TrcModel *model, GCancellable *cancellable, GError **error);

TrcTable *trc_summary_list_allocations (const TrcModel *model,
                                        gsize number,
                                        gint64 time_ps,
                                        GCancellable *cancellable,
                                        GError **error);

/* The columns `host` and `device`; people see the first only where there are several. */
void trc_summary_add_device_columns (TrcTable *table, const TrcModel *model);
void trc_summary_add_device (TrcTable *table, const TrcDevice *device);
void trc_summary_add_span_columns (TrcTable *table);
void trc_summary_add_span (TrcTable *table, gint64 start_ps, gint64 end_ps);
