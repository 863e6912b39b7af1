/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery.h"

/* Takes over `text`, which is as trc_text_decode() gives it. `file` is NULL for embedded text. */
TracerySource *
trc_source_text_new (const char *recorded_path, GFile *file, char *text, gboolean guessed);
