/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-dialect.h"

/* What the profiler of XLA, JAX and TensorFlow means by its names and arguments. */
extern const TrcDialect trc_dialect_xla;
