/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery.h"

/* Fails if `file` is one of `inputs`. */
gboolean trc_output_check (GFile *file, GListModel *inputs, GError **error);

/* Replaces `file`, or what it links to, atomically and with the same permissions.
 * A pipe or a terminal is simply written to. */
gboolean trc_output_save (GFile *file,
                          TraceryWriteFunc func,
                          gpointer user_data,
                          GCancellable *cancellable,
                          GError **error);
