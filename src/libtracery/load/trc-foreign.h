/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-wire.h"

/* Names the files that people mistake for profiles, so that a refusal can say
 * what the file is and what to open instead. */

/* Fails for a file that an importer might otherwise take for its own. */
gboolean trc_foreign_check_lookalikes (TrcWindow *window, const char *file_name, GError **error);

/* Sets the error for a file that no importer recognises. */
void trc_foreign_explain (TrcWindow *window, GError **error);
