/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-args.h"

/* Of the arguments whose names read alike, keeps the last. Moves those that stay to the start, in
 * their order, and gives their count. */
gsize trc_args_drop_overridden (TrcArg *args, gsize count);
