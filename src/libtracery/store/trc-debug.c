/* SPDX-License-Identifier: MIT */

#include "trc-debug.h"

void
trc_debug_clear (TrcDebug *debug)
{
  trc_vec_clear (&debug->ops);
}
