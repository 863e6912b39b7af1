/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-step-bars.h"

#include <gtk/gtk.h>

/* A bar for each step, with the median and the outliers. Of several hosts, each bar is the slowest.
 *
 * Signals: "step-selected" and "step-activated", with the step's position in the table. */
#define APP_TYPE_STEP_CHART (app_step_chart_get_type ())
G_DECLARE_FINAL_TYPE (AppStepChart, app_step_chart, APP, STEP_CHART, GtkWidget)

void app_step_chart_set_bars (AppStepChart *self, AppStepBars *bars);
