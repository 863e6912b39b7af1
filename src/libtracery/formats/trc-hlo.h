/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-program.h"

/* Gives NULL for bytes that are no HloProto, and when memory runs out. */
TrcProgram *trc_hlo_decode (const guint8 *data, gsize size);
