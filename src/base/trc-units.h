/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

/* Quantities as people read and write them. */

char *trc_format_duration (gint64 duration_ps);

/* With as many decimals as it takes to show `resolution_ps`. */
char *trc_format_time (gint64 time_ps, gint64 resolution_ps);

/* `unit` is a profile's free text, such as "nanoseconds", "bytes" or "count". */
char *trc_format_quantity (gint64 value, const char *unit);
char *trc_format_share (double share);

gboolean trc_parse_duration (const char *text, gint64 *duration_ps, GError **error);
