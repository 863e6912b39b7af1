/* SPDX-License-Identifier: MIT */

#include "test-proto.h"

#include <string.h>

enum
{
  WIRE_VARINT,
  WIRE_FIXED64,
  WIRE_LENGTH
};

#define MAX_VARINT_SIZE 10

static guint
encode_varint (guint8 *out, guint64 value)
{
  guint size = 0;

  for (; value > 0x7f; value >>= 7)
    out[size++] = (guint8) (value | 0x80);
  out[size++] = (guint8) value;
  return size;
}

void
test_pb_varint (GByteArray *out, guint64 value)
{
  guint8 bytes[MAX_VARINT_SIZE];

  g_byte_array_append (out, bytes, encode_varint (bytes, value));
}

void
test_pb_int (GByteArray *out, guint field, gint64 value)
{
  test_pb_varint (out, field << 3 | WIRE_VARINT);
  test_pb_varint (out, (guint64) value);
}

void
test_pb_fixed64 (GByteArray *out, guint field, guint64 value)
{
  guint64 little = GUINT64_TO_LE (value);

  test_pb_varint (out, field << 3 | WIRE_FIXED64);
  g_byte_array_append (out, (const guint8 *) &little, sizeof little);
}

void
test_pb_double (GByteArray *out, guint field, double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  test_pb_fixed64 (out, field, bits);
}

void
test_pb_bytes (GByteArray *out, guint field, gconstpointer data, gsize size)
{
  test_pb_varint (out, field << 3 | WIRE_LENGTH);
  test_pb_varint (out, size);
  if (size > 0)
    g_byte_array_append (out, data, (guint) size);
}

void
test_pb_string (GByteArray *out, guint field, const char *text)
{
  if (text != NULL)
    test_pb_bytes (out, field, text, strlen (text));
}

guint
test_pb_begin (GByteArray *out, guint field)
{
  test_pb_varint (out, field << 3 | WIRE_LENGTH);
  return out->len;
}

void
test_pb_end (GByteArray *out, guint mark)
{
  guint8 length[MAX_VARINT_SIZE];
  guint size = out->len - mark;
  guint length_size = encode_varint (length, size);

  g_byte_array_set_size (out, out->len + length_size);
  memmove (out->data + mark + length_size, out->data + mark, size);
  memcpy (out->data + mark, length, length_size);
}
