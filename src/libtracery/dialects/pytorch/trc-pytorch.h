/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-dialect.h"

/* What Kineto, the profiler of PyTorch, means by its categories. */
extern const TrcDialect trc_dialect_pytorch;
