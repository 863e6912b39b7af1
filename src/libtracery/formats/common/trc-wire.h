/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-source.h"

/* Bounds-checked cursors over protobuf's wire format, for the repeated fields
 * that are too large to unpack. */

typedef enum
{
  TRC_WIRE_VARINT = 0,
  TRC_WIRE_FIXED64 = 1,
  TRC_WIRE_BYTES = 2,
  TRC_WIRE_FIXED32 = 5,
} TrcWireType;

#define TRC_VARINT(number) ((number) << 3 | TRC_WIRE_VARINT)
#define TRC_FIXED64(number) ((number) << 3 | TRC_WIRE_FIXED64)
#define TRC_BYTES(number) ((number) << 3 | TRC_WIRE_BYTES)

/* The most that a tag and the value or length after it can take. */
#define TRC_WIRE_MAX_HEADER 20

typedef struct
{
  guint32 tag;
  guint64 value;      /* the number, or the size of the bytes */
  const guint8 *data; /* of the bytes, from a TrcWire */
  guint64 offset;     /* of the bytes, from a TrcFileWire */
} TrcField;

static inline guint32
trc_field_number (const TrcField *field)
{
  return field->tag >> 3;
}

static inline TrcWireType
trc_field_type (const TrcField *field)
{
  return field->tag & 7;
}

/* Walks a message in memory. */
typedef struct
{
  const guint8 *pos;
  const guint8 *end;
  gboolean failed;
} TrcWire;

static inline TrcWire
trc_wire (const guint8 *data, gsize size)
{
  return (TrcWire){ data, size > 0 ? data + size : data, FALSE };
}

static inline TrcWire
trc_wire_enter (const TrcField *field)
{
  return trc_wire (field->data, field->value);
}

/* Gives the position after the number, or NULL. */
const guint8 *trc_wire_decode_long (const guint8 *pos, const guint8 *end, guint64 *value);

#define TRC_WIRE_MORE_BITS G_GUINT64_CONSTANT (0x8080808080808080)

static inline guint64
trc_wire_load_word (const guint8 *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* Joins the seven low bits of each byte. */
static inline guint64
trc_wire_squeeze (guint64 word)
{
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

G_ALWAYS_INLINE static inline gboolean
trc_wire_varint (TrcWire *wire, guint64 *value)
{
  const guint8 *next;
  guint64 word, stops;

  if (G_LIKELY (wire->pos < wire->end && *wire->pos < 0x80))
    {
      *value = *wire->pos++;
      return TRUE;
    }

  /* Times take four to seven bytes, too varied for a branch on each. */
  if (wire->end - wire->pos >= 8)
    {
      word = trc_wire_load_word (wire->pos);
      stops = ~word & TRC_WIRE_MORE_BITS;
      if (stops != 0)
        {
          *value = trc_wire_squeeze (word & (stops ^ (stops - 1)));
          wire->pos += (__builtin_ctzll (stops) + 1) / 8;
          return TRUE;
        }
    }

  if ((next = trc_wire_decode_long (wire->pos, wire->end, &word)) == NULL)
    return FALSE;
  wire->pos = next;
  *value = word;
  return TRUE;
}

static inline gboolean
trc_wire_fixed (TrcWire *wire, gsize size, guint64 *value)
{
  guint64 bits = 0;

  if ((gsize) (wire->end - wire->pos) < size)
    return FALSE;
  memcpy (&bits, wire->pos, size);
  *value = GUINT64_FROM_LE (bits);
  wire->pos += size;
  return TRUE;
}

/* Reads a field up to its bytes, if it has any, and does not look at those. */
G_ALWAYS_INLINE static inline gboolean
trc_wire_header (TrcWire *wire, TrcField *field)
{
  guint64 tag;

  if (G_UNLIKELY (!trc_wire_varint (wire, &tag) || tag < 8 || tag > G_MAXUINT32))
    return FALSE;

  field->tag = (guint32) tag;
  if (G_LIKELY ((tag & 5) == 0))
    return trc_wire_varint (wire, &field->value);
  return (tag & 3) == 1 && trc_wire_fixed (wire, tag & 4 ? 4 : 8, &field->value);
}

/* Gives FALSE at the end, and also sets `failed` at bytes that are not a whole field. */
G_ALWAYS_INLINE static inline gboolean
trc_wire_next (TrcWire *wire, TrcField *field)
{
  if (wire->pos >= wire->end)
    return FALSE;

  if (G_LIKELY (trc_wire_header (wire, field)))
    {
      field->data = wire->pos;
      if (trc_field_type (field) != TRC_WIRE_BYTES)
        return TRUE;
      if (G_LIKELY (field->value <= (guint64) (wire->end - wire->pos)))
        {
          wire->pos += field->value;
          return TRUE;
        }
    }
  wire->failed = TRUE;
  wire->pos = wire->end;
  return FALSE;
}

/* The last field with a tag, as protobuf reads a singular field; all zeros if there is none. */
TrcField trc_wire_find (TrcWire wire, guint32 tag);

static inline double
trc_field_double (const TrcField *field)
{
  double value;

  memcpy (&value, &field->value, sizeof value);
  return value;
}

typedef TRC_VEC (guint64) TrcNumbers;

/* Appends one field of a repeated number, whether packed or not. Sets `failed`
 * on the enclosing wire if it is malformed; gives FALSE when memory runs out. */
gboolean
trc_wire_collect (TrcWire *wire, const TrcField *field, TrcWireType type, TrcNumbers *numbers);

typedef enum
{
  TRC_WALK_WHOLE,
  TRC_WALK_CUT,    /* the last field runs past the end of the file */
  TRC_WALK_BROKEN, /* the bytes at `field_offset` are no field */
  TRC_WALK_FAILED, /* reading failed, and the error is set */
} TrcWalkState;

/* Walks a message in a file without reading the bytes of its fields. A field
 * that the file's end cuts is still returned, with the size that is there. */
typedef struct
{
  TrcWindow *window;
  guint64 pos;
  guint64 end;
  guint64 field_offset;
  TrcWalkState state;
} TrcFileWire;

static inline TrcFileWire
trc_file_wire (TrcWindow *window, guint64 offset, guint64 size)
{
  return (TrcFileWire){ window, offset, offset + size, offset, TRC_WALK_WHOLE };
}

static inline TrcFileWire
trc_file_wire_all (TrcWindow *window)
{
  return trc_file_wire (window, 0, trc_source_get_size (window->source));
}

static inline TrcFileWire
trc_file_wire_enter (const TrcFileWire *wire, const TrcField *field)
{
  return trc_file_wire (wire->window, field->offset, field->value);
}

gboolean trc_file_wire_next (TrcFileWire *wire, TrcField *field, GError **error);

/* Reads the bytes of a field that trc_file_wire_next() gave into its `data`. */
gboolean trc_file_wire_load (TrcFileWire *wire, TrcField *field, GError **error);

/* Opens the message in the field that starts at `offset`. */
gboolean trc_wire_open_at (TrcWindow *window, guint64 offset, TrcWire *wire, GError **error);

/* Gives that whole field, with its tag and length. */
const guint8 *trc_wire_load_at (TrcWindow *window, guint64 offset, gsize *size, GError **error);

/* Reads a stretch of a file into memory, unless it is larger than a message may be. */
gboolean trc_wire_open_record (TrcWindow *window,
                               guint64 offset,
                               guint64 size,
                               TrcWire *wire,
                               GError **error);

/* Whether a message's first fields have the wire types in `shape`, which holds a
 * letter for each field number from 1: v varint, f fixed64, b bytes, * any, and
 * - for a field that must be absent. Its last letter stands for higher numbers too. */
gboolean trc_file_wire_has_shape (TrcFileWire wire, const char *shape);

/* The same for the first field with a tag, which must not be empty. */
gboolean trc_file_wire_field_has_shape (TrcFileWire wire, guint32 tag, const char *shape);

gboolean trc_file_wire_starts_with (TrcFileWire wire, const char *text);

/* The first field with a tag among a message's first fields. */
gboolean trc_file_wire_find (TrcFileWire wire, guint32 tag, TrcField *field);

/* Whether a field begins with bytes that are not control characters. */
gboolean trc_file_wire_is_text (const TrcFileWire *wire, const TrcField *field);

/* How many fields of a message recognition looks at. */
#define TRC_SNIFF_FIELDS 64
