/* SPDX-License-Identifier: MIT */

#pragma once

/* Writes protobuf messages by hand. Zeros are written too, unlike in proto3. */

#include <glib.h>

void test_pb_varint (GByteArray *out, guint64 value);
void test_pb_int (GByteArray *out, guint field, gint64 value);
void test_pb_fixed64 (GByteArray *out, guint field, guint64 value);
void test_pb_double (GByteArray *out, guint field, double value);
void test_pb_bytes (GByteArray *out, guint field, gconstpointer data, gsize size);
/* NULL writes nothing. */
void test_pb_string (GByteArray *out, guint field, const char *text);

/* What is written between these becomes a nested message; pass end() what begin() returned. */
guint test_pb_begin (GByteArray *out, guint field);
void test_pb_end (GByteArray *out, guint mark);
