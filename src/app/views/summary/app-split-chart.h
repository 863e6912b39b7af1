/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>
#include <tracery.h>

/* A stacked bar of how each of the first devices spent its time. The table beside it has the same
 * figures. */
#define APP_TYPE_SPLIT_CHART (app_split_chart_get_type ())
G_DECLARE_FINAL_TYPE (AppSplitChart, app_split_chart, APP, SPLIT_CHART, GtkWidget)

void app_split_chart_set_devices (AppSplitChart *self, TraceryTable *devices);
