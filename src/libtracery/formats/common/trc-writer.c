/* SPDX-License-Identifier: MIT */

#include "trc-writer.h"

#define MAX_VARINT 10

void
trc_writer_clear (TrcWriter *writer)
{
  trc_vec_clear (&writer->bytes);
}

/* Inserts bytes at `position`, which is mostly the end. */
static void
insert (TrcWriter *writer, gsize position, const void *data, gsize size)
{
  if (size == 0 ||
      (writer->out_of_memory |= !trc_vec_reserve (&writer->bytes, writer->bytes.len + size)))
    return;

  memmove (writer->bytes.data + position + size, writer->bytes.data + position,
           writer->bytes.len - position);
  memcpy (writer->bytes.data + position, data, size);
  writer->bytes.len += size;
}

static void
insert_varint (TrcWriter *writer, gsize position, guint64 value)
{
  guint8 bytes[MAX_VARINT];
  gsize size = 0;

  for (; value >= 0x80; value >>= 7)
    bytes[size++] = (guint8) (value | 0x80);
  bytes[size++] = (guint8) value;
  insert (writer, position, bytes, size);
}

void
trc_writer_add_raw (TrcWriter *writer, guint64 value)
{
  insert_varint (writer, writer->bytes.len, value);
}

void
trc_writer_add_varint (TrcWriter *writer, guint32 number, guint64 value)
{
  trc_writer_add_raw (writer, TRC_VARINT (number));
  trc_writer_add_raw (writer, value);
}

void
trc_writer_add_fixed64 (TrcWriter *writer, guint32 number, guint64 value)
{
  guint64 bits = GUINT64_TO_LE (value);

  trc_writer_add_raw (writer, TRC_FIXED64 (number));
  insert (writer, writer->bytes.len, &bits, sizeof bits);
}

void
trc_writer_add_bytes (TrcWriter *writer, guint32 number, const void *data, gsize size)
{
  trc_writer_add_raw (writer, TRC_BYTES (number));
  trc_writer_add_raw (writer, size);
  insert (writer, writer->bytes.len, data, size);
}

gsize
trc_writer_begin (TrcWriter *writer, guint32 number)
{
  trc_writer_add_raw (writer, TRC_BYTES (number));
  return writer->bytes.len;
}

void
trc_writer_end (TrcWriter *writer, gsize start)
{
  insert_varint (writer, start, writer->bytes.len - start);
}
