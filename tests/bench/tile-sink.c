/* SPDX-License-Identifier: MIT */

#include "tile.h"

#define SPILL_SIZE (1 << 20)
/* A varint may be padded, so a length can be filled in afterwards. */
#define LENGTH_SIZE 5

Sink
sink_open (const char *path)
{
  Sink self = { fopen (path, "wbe"), g_byte_array_new () };

  if (self.file == NULL)
    g_error ("%s: %s", path, g_strerror (errno));
  return self;
}

static void
put (Sink *self, const guint8 *data, gsize size)
{
  if (size > 0 && fwrite (data, size, 1, self->file) != 1)
    g_error ("%s", g_strerror (errno));
}

static off_t
flush (Sink *self)
{
  put (self, self->out->data, self->out->len);
  g_byte_array_set_size (self->out, 0);
  return ftello (self->file);
}

void
sink_close (Sink *self)
{
  flush (self);
  g_assert_no_errno (fclose (self->file));
  g_byte_array_unref (self->out);
}

void
sink_spill (Sink *self)
{
  if (self->out->len >= SPILL_SIZE)
    flush (self);
}

off_t
sink_begin (Sink *self, guint field)
{
  static const guint8 blank[LENGTH_SIZE];

  test_pb_begin (self->out, field);
  g_byte_array_append (self->out, blank, sizeof blank);
  return flush (self);
}

void
sink_end (Sink *self, off_t mark)
{
  guint64 size = flush (self) - mark;
  guint8 length[LENGTH_SIZE];

  for (guint i = 0; i < LENGTH_SIZE; i++, size >>= 7)
    length[i] = (size & 0x7f) | (i + 1 < LENGTH_SIZE ? 0x80 : 0);
  g_assert_cmpuint (size, ==, 0);
  g_assert_no_errno (fseeko (self->file, mark - LENGTH_SIZE, SEEK_SET));
  put (self, length, sizeof length);
  g_assert_no_errno (fseeko (self->file, 0, SEEK_END));
}

void
sink_message (Sink *self, guint field, gconstpointer message)
{
  guint mark = test_pb_begin (self->out, field);

  g_byte_array_set_size (self->out, mark + protobuf_c_message_get_packed_size (message));
  protobuf_c_message_pack (message, self->out->data + mark);
  test_pb_end (self->out, mark);
}
