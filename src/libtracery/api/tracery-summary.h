/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_SUMMARY (tracery_summary_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TracerySummary, tracery_summary, TRACERY, SUMMARY, GObject)

TRACERY_API
TracerySummary *
tracery_summary_new (TraceryDocument *document, GCancellable *cancellable, GError **error);
TRACERY_API
TraceryTable *tracery_summary_get_table (TracerySummary *self, const char *key);

G_END_DECLS
