/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-memory.h"

#include <protobuf-c/protobuf-c.h>

/* Any message that protobuf-c has unpacked. */
typedef void TrcMessage;

/* Fails only when memory runs out. For bytes that are no such message, `*message` is NULL. */
gboolean trc_message_unpack (const ProtobufCMessageDescriptor *descriptor,
                             const guint8 *data,
                             gsize size,
                             TrcMessage **message,
                             GError **error);
void trc_message_free (TrcMessage *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcMessage, trc_message_free)
