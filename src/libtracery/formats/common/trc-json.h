/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-limits.h"

#include <string.h>

#if defined(__SSE2__) && !defined(TRC_JSON_PORTABLE)
#define TRC_JSON_SSE2
#include <emmintrin.h>
#endif

/* A bounds-checked cursor over JSON in memory. It neither copies nor recurses.
 *
 * Beyond the standard it takes what recorders write: the bare words inf, Infinity, nan and N/A, and
 * in strings any bytes and any escapes. Whatever it passes over is checked too. */

typedef enum
{
  TRC_JSON_GOOD,
  TRC_JSON_CUT, /* the bytes ended first */
  TRC_JSON_BROKEN,
  TRC_JSON_TOO_DEEP, /* past TRC_MAX_JSON_DEPTH */
  TRC_JSON_TOO_LONG, /* past the limit of a TrcJsonFile */
  TRC_JSON_FAILED,   /* a TrcJsonFile could not be read */
} TrcJsonState;

typedef struct
{
  const char *pos;
  const char *end;
  TrcJsonState state;
  gboolean is_first; /* nothing has been read since an opening bracket */
} TrcJson;

typedef enum
{
  TRC_JSON_ABSENT,
  TRC_JSON_STRING,
  TRC_JSON_NUMBER,
  TRC_JSON_NULL,
  TRC_JSON_BOOLEAN,
  TRC_JSON_WORD, /* inf and the like */
  TRC_JSON_OBJECT,
  TRC_JSON_ARRAY,
} TrcJsonType;

/* A value as it is written, but a string without its quotes. */
typedef struct
{
  const char *text;
  gsize size;
  TrcJsonType type;
  gboolean has_escapes;
} TrcJsonValue;

/* A decimal number, exact to six places: `whole` + `millionths` / 10^6. */
typedef struct
{
  gint64 whole;
  guint32 millionths;
} TrcDecimal;

/* What trc_json_peek() gives when the bytes have ended. */
#define TRC_JSON_END (-1)

#define TRC_JSON_INLINE G_ALWAYS_INLINE static inline

static inline TrcJson
trc_json (const char *text, gsize size)
{
  return (TrcJson){ .pos = text, .end = text + size };
}

/* The rest of a value that the inline functions leave. They take the cursor by value, so that
 * the caller's can stay in registers. */
TrcJson trc_json_pass_container (TrcJson json);
TrcJson trc_json_pass_word (TrcJson json, TrcJsonType *type);

/* Decodes a string's escapes, and gives the new size, which is never larger. An unknown escape
 * keeps its backslash, and half a surrogate pair becomes U+FFFD. `out` may be `text`. */
gsize trc_json_unescape (const char *text, gsize size, char *out);

/* These read a number, or a string that holds one. */

/* Rounds halves away from zero, and stops at ±4·10^18. */
gboolean trc_json_to_decimal (const TrcJsonValue *value, TrcDecimal *decimal);

/* For digits alone, from -2^63 to 2^64 - 1. */
gboolean trc_json_to_integer (const TrcJsonValue *value, guint64 *bits);
double trc_json_to_real (const TrcJsonValue *value);

TRC_JSON_INLINE gboolean
trc_json_equals (const TrcJsonValue *value, const char *text)
{
  return value->size == strlen (text) && memcmp (value->text, text, strlen (text)) == 0;
}

/* Fails for the byte at the cursor, or for the lack of one. */
TRC_JSON_INLINE gboolean
trc_json_fail (TrcJson *json)
{
  json->state = json->pos < json->end ? TRC_JSON_BROKEN : TRC_JSON_CUT;
  return FALSE;
}

/* Passes white space, and gives the byte after it. */
TRC_JSON_INLINE int
trc_json_peek (TrcJson *json)
{
  for (; G_LIKELY (json->pos < json->end); json->pos++)
    {
      guchar byte = (guchar) *json->pos;

      if (byte > ' ')
        return byte;
      if (byte != ' ' && byte != '\n' && byte != '\t' && byte != '\r')
        return byte;
    }
  return TRC_JSON_END;
}

TRC_JSON_INLINE gboolean
trc_json_expect (TrcJson *json, char byte)
{
  if (G_UNLIKELY (trc_json_peek (json) != byte))
    return trc_json_fail (json);

  json->pos++;
  return TRUE;
}

/* The first quote or backslash, or `end`. */
TRC_JSON_INLINE const char *
trc_json_find_quote (const char *pos, const char *end)
{
#ifdef TRC_JSON_SSE2
  for (; G_LIKELY (end - pos >= 16); pos += 16)
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) pos);
      __m128i quotes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"'));
      __m128i backslashes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\'));
      guint found = (guint) _mm_movemask_epi8 (_mm_or_si128 (quotes, backslashes));

      if (found != 0)
        return pos + __builtin_ctz (found);
    }
#else
  for (; G_LIKELY (end - pos >= 8); pos += 8)
    {
      const guint64 ones = G_GUINT64_CONSTANT (0x0101010101010101);
      guint64 word, quotes, backslashes, found;

      memcpy (&word, pos, sizeof word);
      word = GUINT64_FROM_LE (word);
      quotes = word ^ ones * '"';
      backslashes = word ^ ones * '\\';
      /* The lowest bit that is set marks the first byte that became zero. */
      found = ((quotes - ones) | (backslashes - ones)) & ~word & ones * 0x80;
      if (found != 0)
        return pos + __builtin_ctzll (found) / 8;
    }
#endif
  while (pos < end && *pos != '"' && *pos != '\\')
    pos++;
  return pos;
}

/* The cursor is past the opening quote. */
TRC_JSON_INLINE gboolean
trc_json_finish_string (TrcJson *json, TrcJsonValue *value)
{
  value->text = json->pos;
  value->type = TRC_JSON_STRING;
  value->has_escapes = FALSE;
  for (;;)
    {
      json->pos = trc_json_find_quote (json->pos, json->end);
      if (G_UNLIKELY (json->pos == json->end))
        return trc_json_fail (json);
      if (G_LIKELY (*json->pos == '"'))
        break;

      value->has_escapes = TRUE;
      json->pos += MIN (2, json->end - json->pos);
    }
  value->size = (gsize) (json->pos - value->text);
  json->pos++;
  return TRUE;
}

TRC_JSON_INLINE gboolean
trc_json_is_digit (char byte)
{
  return (guchar) (byte - '0') <= 9;
}

TRC_JSON_INLINE const char *
trc_json_pass_digits (const char *pos, const char *end)
{
  while (pos < end && trc_json_is_digit (*pos))
    pos++;
  return pos;
}

/* Passes a number of the usual kind, which has no exponent; else leaves the cursor alone. */
TRC_JSON_INLINE gboolean
trc_json_pass_plain_number (TrcJson *json)
{
  const char *first = *json->pos == '-' ? json->pos + 1 : json->pos;
  const char *pos = trc_json_pass_digits (first, json->end);

  if (G_UNLIKELY (pos == first || pos == json->end || (*first == '0' && pos > first + 1)))
    return FALSE;
  if (*pos == '.')
    {
      first = pos + 1;
      pos = trc_json_pass_digits (first, json->end);
      if (G_UNLIKELY (pos == first || pos == json->end))
        return FALSE;
    }
  if (G_UNLIKELY ((*pos | 0x20) == 'e'))
    return FALSE;

  json->pos = pos;
  return TRUE;
}

/* Reads a number or a word. The cursor is at its first byte. */
TRC_JSON_INLINE gboolean
trc_json_read_bare (TrcJson *json, TrcJsonValue *value)
{
  value->text = json->pos;
  value->type = TRC_JSON_NUMBER;
  value->has_escapes = FALSE;
  if (G_UNLIKELY (json->pos == json->end))
    return trc_json_fail (json);

  if (!trc_json_pass_plain_number (json))
    {
      TrcJsonType type;

      *json = trc_json_pass_word (*json, &type);
      if (json->state != TRC_JSON_GOOD)
        return FALSE;
      value->type = type;
    }
  value->size = (gsize) (json->pos - value->text);
  return TRUE;
}

/* Reads any value; of an object or array, all that it holds. */
TRC_JSON_INLINE gboolean
trc_json_read (TrcJson *json, TrcJsonValue *value)
{
  int byte = trc_json_peek (json);

  if (byte == '"')
    {
      json->pos++;
      return trc_json_finish_string (json, value);
    }
  if (byte != '{' && byte != '[')
    return trc_json_read_bare (json, value);

  value->text = json->pos;
  value->type = byte == '{' ? TRC_JSON_OBJECT : TRC_JSON_ARRAY;
  value->has_escapes = FALSE;
  *json = trc_json_pass_container (*json);
  value->size = (gsize) (json->pos - value->text);
  return json->state == TRC_JSON_GOOD;
}

/* Steps into an object or an array. */
TRC_JSON_INLINE gboolean
trc_json_enter (TrcJson *json, char bracket)
{
  json->is_first = TRUE;
  return trc_json_expect (json, bracket);
}

/* Whether another item follows. Otherwise the cursor is past `closer`, or has failed. */
TRC_JSON_INLINE gboolean
trc_json_next (TrcJson *json, char closer)
{
  gboolean is_first = json->is_first;
  int byte = trc_json_peek (json);

  json->is_first = FALSE;
  if (byte == closer)
    {
      json->pos++;
      return FALSE;
    }
  if (is_first && byte != TRC_JSON_END)
    return TRUE;
  if (G_UNLIKELY (byte != ','))
    return trc_json_fail (json);

  json->pos++;
  return TRUE;
}

TRC_JSON_INLINE gboolean
trc_json_read_key (TrcJson *json, TrcJsonValue *key)
{
  if (!trc_json_expect (json, '"'))
    return FALSE;
  if (!trc_json_finish_string (json, key))
    return FALSE;
  return trc_json_expect (json, ':');
}

/* The same for an object; leaves the cursor before the member's value. */
TRC_JSON_INLINE gboolean
trc_json_next_member (TrcJson *json, TrcJsonValue *key)
{
  if (!trc_json_next (json, '}'))
    return FALSE;
  return trc_json_read_key (json, key);
}

/* The last member with a name, in a value that was read. It is absent if there is none. */
TrcJsonValue trc_json_find_member (const TrcJsonValue *object, const char *name);
