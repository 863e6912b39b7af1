/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_FRAME (tracery_frame_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryFrame, tracery_frame, TRACERY, FRAME, GObject)

TRACERY_API
const char *tracery_frame_get_function (TraceryFrame *self);
TRACERY_API
const char *tracery_frame_get_file (TraceryFrame *self);
TRACERY_API
guint tracery_frame_get_line (TraceryFrame *self);
TRACERY_API
guint tracery_frame_get_column (TraceryFrame *self);
TRACERY_API
const char *tracery_frame_get_code (TraceryFrame *self);
TRACERY_API
guint64 tracery_frame_get_address (TraceryFrame *self);
TRACERY_API
const char *tracery_frame_get_mapping (TraceryFrame *self);
TRACERY_API
const char *tracery_frame_get_frame_type (TraceryFrame *self);
TRACERY_API
gboolean tracery_frame_get_inlined (TraceryFrame *self);
TRACERY_API
gboolean tracery_frame_get_in_library (TraceryFrame *self);

G_END_DECLS
