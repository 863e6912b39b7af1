/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery.h"

/* Fails if `file` is one of `inputs`. */
gboolean trc_output_check (GFile *file, GListModel *inputs, GError **error);

/* Replaces `file` atomically. */
gboolean trc_output_save (GFile *file,
                          TraceryWriteFunc func,
                          gpointer user_data,
                          GCancellable *cancellable,
                          GError **error);
