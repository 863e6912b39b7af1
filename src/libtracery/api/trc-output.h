/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

/* Replaces `file` atomically, unless it is one of `inputs`. */
gboolean trc_output_save (GFile *file,
                          GListModel *inputs,
                          TraceryWriteFunc func,
                          gpointer user_data,
                          GCancellable *cancellable,
                          GError **error);
