/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* Source files, as people have them. A path may come from a capture, so nothing
 * but a regular file of a bounded size is ever opened. */

#define TRC_MAX_TEXT_SIZE (8U << 20)

GBytes *trc_text_read (const char *path, GError **error);

/* Gives valid UTF-8 in which lines end with a line feed and nothing else ends one. */
char *trc_text_decode (GBytes *bytes, GError **error);
