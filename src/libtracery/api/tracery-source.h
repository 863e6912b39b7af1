/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_SOURCE (tracery_source_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TracerySource, tracery_source, TRACERY, SOURCE, GObject)

TRACERY_API
const char *tracery_source_get_recorded_path (TracerySource *self);
TRACERY_API
GFile *tracery_source_get_file (TracerySource *self);
TRACERY_API
const char *tracery_source_get_text (TracerySource *self);
TRACERY_API
guint tracery_source_get_n_lines (TracerySource *self);
TRACERY_API
gboolean tracery_source_get_guessed (TracerySource *self);
TRACERY_API
char *tracery_source_dup_line (TracerySource *self, guint line);
TRACERY_API
gboolean tracery_source_contradicts (TracerySource *self, TraceryFrame *frame);

G_END_DECLS
