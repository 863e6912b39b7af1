/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_DIAGNOSTIC (tracery_diagnostic_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryDiagnostic, tracery_diagnostic, TRACERY, DIAGNOSTIC, GObject)

TRACERY_API
const char *tracery_diagnostic_get_name (TraceryDiagnostic *self);
TRACERY_API
const char *tracery_diagnostic_get_message (TraceryDiagnostic *self);
TRACERY_API
guint64 tracery_diagnostic_get_count (TraceryDiagnostic *self);

G_END_DECLS
