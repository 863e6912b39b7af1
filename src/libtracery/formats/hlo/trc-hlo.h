/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-program.h"

/* For bytes that are no HloProto, `*program` is NULL, which is no failure. */
gboolean trc_hlo_decode (const guint8 *data, gsize size, TrcProgram **program, GError **error);
