/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-line-costs.h"

#include <gtksourceview/gtksource.h>

/* Two columns beside the code, self and total cost, each a figure on a heat bar.
 * It hides itself for a file without costs. */
#define APP_TYPE_COST_GUTTER (app_cost_gutter_get_type ())
G_DECLARE_FINAL_TYPE (AppCostGutter, app_cost_gutter, APP, COST_GUTTER, GtkSourceGutterRenderer)

/* Leaves out the self column, to make room for the code. */
gboolean app_cost_gutter_get_narrow (AppCostGutter *self);
void app_cost_gutter_set_narrow (AppCostGutter *self, gboolean narrow);

/* `file` is a recorded path. Either may be NULL. */
void app_cost_gutter_set_costs (AppCostGutter *self, AppLineCosts *costs, const char *file);
