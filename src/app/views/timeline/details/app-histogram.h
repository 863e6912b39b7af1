/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>
#include <tracery.h>

#define APP_TYPE_HISTOGRAM (app_histogram_get_type ())
G_DECLARE_FINAL_TYPE (AppHistogram, app_histogram, APP, HISTOGRAM, GtkWidget)

/* `bins` has the columns from_ps, to_ps and count. */
void app_histogram_set_bins (AppHistogram *self, TraceryTable *bins);
