/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-format.h"
#include "formats/common/trc-message.h"
#include "frames.pb-c.h"

/* What the importers of TensorFlow's two kinds of stack frame file share. */
typedef struct
{
  TrcImport *import;
  TrcIds files; /* paths, by file index */
  TrcIndex frame_keys;
  TrcIds frames; /* numbered like `frame_keys` */
  guint64 n_dangling;
  gboolean is_too_deep;
} TrcFrames;

void trc_frames_clear (TrcFrames *self);
guint32 trc_frames_convert (TrcFrames *self, const Trc__Pb__FileLineCol *place);

/* Gives a frame a key that stacks can refer to. */
gboolean
trc_frames_define (TrcFrames *self, guint64 key, const Trc__Pb__FileLineCol *place, GError **error);

/* Adds the frame with a key to the inner end of a stack. An unknown key is only counted. */
guint32 trc_frames_push (TrcFrames *self, guint32 stack, guint64 key);
gboolean trc_frames_allow_depth (TrcFrames *self, gsize depth);

/* Reports the references that led nowhere, and fails if a stack was too deep. */
gboolean trc_frames_finish (TrcFrames *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcFrames, trc_frames_clear)
