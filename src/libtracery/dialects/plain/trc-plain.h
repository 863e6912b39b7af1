/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-dialect.h"

/* For traces that have no ops and no steps, such as those of Node, Chrome and VizTracer. */
extern const TrcDialect trc_dialect_plain;

/* The same for clang's -ftime-trace. */
extern const TrcDialect trc_dialect_clang;
