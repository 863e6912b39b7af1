/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* The app's settings, wherever it is installed. Main thread only. */
GSettings *app_get_settings (void);

/* The folder of the bundled capture and its scripts. */
GFile *app_dup_sample_folder (void);
