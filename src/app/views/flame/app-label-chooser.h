/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>
#include <tracery.h>

/* A popover that lists a profile's labels and the totals of their values.
 *
 * Signal: "chosen" (label, value), where the value is NULL to group by the label. */
#define APP_TYPE_LABEL_CHOOSER (app_label_chooser_get_type ())
G_DECLARE_FINAL_TYPE (AppLabelChooser, app_label_chooser, APP, LABEL_CHOOSER, GtkPopover)

/* Shows `button` once the profile is known to have labels. */
void
app_label_chooser_set_profile (AppLabelChooser *self, TraceryProfile *profile, GtkWidget *button);
