/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>
#include <tracery.h>

/* The table of ops by name, category, scope, line or kernel, which follows the selection and the
 * search. */
#define APP_TYPE_OP_TOTALS (app_op_totals_get_type ())
G_DECLARE_FINAL_TYPE (AppOpTotals, app_op_totals, APP, OP_TOTALS, AdwBin)

/* Without ops, it lists all events by name. */
void app_op_totals_set_has_ops (AppOpTotals *self, gboolean has_ops);
void app_op_totals_set_notes (AppOpTotals *self, TraceryTable *notes);
