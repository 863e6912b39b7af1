/* SPDX-License-Identifier: MIT */

#include "trc-message.h"

/* protobuf-c itself gives NULL for both damage and a lack of memory. */
static void *
allocate (void *has_failed, size_t size)
{
  void *memory = g_try_malloc (MAX (size, 1));

  *(gboolean *) has_failed |= memory == NULL;
  return memory;
}

static void
release (void *has_failed, void *memory)
{
  g_free (memory);
}

gboolean
trc_message_unpack (const ProtobufCMessageDescriptor *descriptor,
                    const guint8 *data,
                    gsize size,
                    TrcMessage **message,
                    GError **error)
{
  gboolean has_failed = FALSE;

  *message = protobuf_c_message_unpack (
      descriptor, &(ProtobufCAllocator){ allocate, release, &has_failed }, size, data);
  return !has_failed || trc_fail_memory (error);
}

void
trc_message_free (TrcMessage *message)
{
  protobuf_c_message_free_unpacked (message, &(ProtobufCAllocator){ .free = release });
}
