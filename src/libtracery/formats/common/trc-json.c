/* SPDX-License-Identifier: MIT */

#include "trc-json.h"

#define REPLACEMENT 0xfffd
#define MAX_WHOLE G_GINT64_CONSTANT (4000000000000000000)
#define MAX_EXPONENT G_GINT64_CONSTANT (1000000000000)
#define N_PLACES 6
/* More digits than these cannot change a double, but for ties. */
#define MAX_REAL_SIZE 1100

G_STATIC_ASSERT (TRC_MAX_JSON_DEPTH <= 64);

TrcJson
trc_json_pass_container (TrcJson json)
{
  guint64 objects = 0; /* a bit for each open bracket, the innermost lowest */
  guint depth = 0;
  TrcJsonValue value;

  /* Each round begins before a value. */
  for (;;)
    {
      int byte = trc_json_peek (&json);

      if (byte == '"')
        {
          json.pos++;
          if (!trc_json_finish_string (&json, &value))
            return json;
        }
      else if (byte == '{' || byte == '[')
        {
          if (G_UNLIKELY (depth == TRC_MAX_JSON_DEPTH))
            {
              json.state = TRC_JSON_TOO_DEEP;
              return json;
            }
          objects = objects << 1 | (byte == '{');
          depth++;
          json.pos++;
          json.is_first = TRUE;
        }
      else if (!trc_json_read_bare (&json, &value))
        return json;

      while (!trc_json_next (&json, objects & 1 ? '}' : ']'))
        {
          objects >>= 1;
          depth--;
          if (depth == 0 || json.state != TRC_JSON_GOOD)
            return json;
        }
      if ((objects & 1) != 0 && !trc_json_read_key (&json, &value))
        return json;
    }
}

/* The parts of a number's text. */
typedef struct
{
  gboolean is_negative;
  const char *whole, *fraction;
  gint64 n_whole, n_fraction;
  gint64 exponent;
} Digits;

static const char *
read_exponent (const char *pos, const char *end, gint64 *exponent)
{
  gboolean is_negative = pos < end && *pos == '-';
  const char *first;

  if (pos < end && (*pos == '-' || *pos == '+'))
    pos++;
  for (first = pos; pos < end && trc_json_is_digit (*pos); pos++)
    *exponent = MIN (*exponent * 10 + (*pos - '0'), MAX_EXPONENT);
  if (is_negative)
    *exponent = -*exponent;
  return pos > first ? pos : NULL;
}

static gboolean
split_number (const char *pos, const char *end, Digits *digits)
{
  *digits = (Digits){ .is_negative = pos < end && *pos == '-' };
  digits->whole = digits->is_negative ? pos + 1 : pos;
  pos = trc_json_pass_digits (digits->whole, end);
  digits->n_whole = pos - digits->whole;
  if (digits->n_whole == 0)
    return FALSE;

  if (pos < end && *pos == '.')
    {
      digits->fraction = pos + 1;
      pos = trc_json_pass_digits (digits->fraction, end);
      digits->n_fraction = pos - digits->fraction;
      if (digits->n_fraction == 0)
        return FALSE;
    }
  if (pos < end && (*pos == 'e' || *pos == 'E'))
    pos = read_exponent (pos + 1, end, &digits->exponent);
  return pos == end;
}

static gboolean
is_odd_word (const char *text, gsize size)
{
  static const char *const words[] = { "inf", "infinity", "nan", "n/a" };

  if (size > 0 && *text == '-')
    {
      text++;
      size--;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (size == strlen (words[i]) && g_ascii_strncasecmp (text, words[i], size) == 0)
      return TRUE;
  return FALSE;
}

static TrcJsonType
classify_word (const TrcJsonValue *word)
{
  Digits digits;

  if (trc_json_equals (word, "false") || trc_json_equals (word, "true"))
    return TRC_JSON_BOOLEAN;
  if (trc_json_equals (word, "null"))
    return TRC_JSON_NULL;
  if (split_number (word->text, word->text + word->size, &digits))
    return digits.n_whole > 1 && *digits.whole == '0' ? TRC_JSON_ABSENT : TRC_JSON_NUMBER;
  return is_odd_word (word->text, word->size) ? TRC_JSON_WORD : TRC_JSON_ABSENT;
}

static gboolean
is_in_word (char byte)
{
  return g_ascii_isalnum (byte) || byte == '-' || byte == '+' || byte == '.' || byte == '/';
}

TrcJson
trc_json_pass_word (TrcJson json, TrcJsonType *type)
{
  TrcJsonValue word = { .text = json.pos };

  while (json.pos < json.end && is_in_word (*json.pos))
    json.pos++;
  word.size = (gsize) (json.pos - word.text);

  /* A word that touches the end may go on. */
  *type = json.pos < json.end ? classify_word (&word) : TRC_JSON_ABSENT;
  if (*type == TRC_JSON_ABSENT)
    trc_json_fail (&json);
  return json;
}

TrcJsonValue
trc_json_find_member (const TrcJsonValue *object, const char *name)
{
  TrcJsonValue found = { .text = "" };
  TrcJsonValue key, value;
  TrcJson json;

  if (object->type != TRC_JSON_OBJECT)
    return found;

  json = trc_json (object->text, object->size);
  trc_json_enter (&json, '{');
  while (trc_json_next_member (&json, &key) && trc_json_read (&json, &value))
    if (trc_json_equals (&key, name))
      found = value;
  return found;
}

/* The unit of a \uXXXX at `pos`, or -1. */
static int
read_unit (const char *pos, const char *end)
{
  int unit = 0;

  if (end - pos < 6 || pos[0] != '\\' || pos[1] != 'u')
    return -1;
  for (int i = 2; i < 6; i++)
    {
      int digit = g_ascii_xdigit_value (pos[i]);

      if (digit < 0)
        return -1;
      unit = unit << 4 | digit;
    }
  return unit;
}

/* Decodes the escape at `pos`, and gives its length, which is 0 for an unknown one. */
static gsize
read_escape (const char *pos, const char *end, gunichar *character)
{
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = end - pos >= 2 ? memchr (letters, pos[1], sizeof letters - 1) : NULL;
  int unit, low;

  if (letter != NULL)
    {
      *character = (gunichar) meanings[letter - letters];
      return 2;
    }

  unit = read_unit (pos, end);
  if (unit < 0)
    return 0;

  low = read_unit (pos + 6, end);
  if (unit >= 0xd800 && unit < 0xdc00 && low >= 0xdc00 && low < 0xe000)
    {
      *character = (gunichar) (0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00));
      return 12;
    }
  *character = unit >= 0xd800 && unit < 0xe000 ? REPLACEMENT : (gunichar) unit;
  return 6;
}

gsize
trc_json_unescape (const char *text, gsize size, char *out)
{
  const char *end = text + size;
  gsize n_written = 0;

  while (text < end)
    {
      gunichar character = 0;
      gsize length = *text == '\\' ? read_escape (text, end, &character) : 0;

      if (length == 0)
        out[n_written++] = *text++;
      else
        {
          n_written += (gsize) g_unichar_to_utf8 (character, out + n_written);
          text += length;
        }
    }
  return n_written;
}

/* Counts from the first digit, across the point; all around the digits are zeros. */
static guint
get_digit (const Digits *digits, gint64 position)
{
  if (position < 0 || position >= digits->n_whole + digits->n_fraction)
    return 0;
  if (position < digits->n_whole)
    return (guint) (digits->whole[position] - '0');
  return (guint) (digits->fraction[position - digits->n_whole] - '0');
}

static TrcDecimal
round_magnitude (const Digits *digits)
{
  gint64 point = digits->n_whole + digits->exponent;
  gint64 n_digits = digits->n_whole + digits->n_fraction;
  TrcDecimal decimal = { 0 };

  for (gint64 i = 0; i < point && (i < n_digits || decimal.whole > 0); i++)
    {
      if (decimal.whole >= MAX_WHOLE / 10)
        return (TrcDecimal){ .whole = MAX_WHOLE };
      decimal.whole = decimal.whole * 10 + get_digit (digits, i);
    }
  for (gint64 i = 0; i < N_PLACES; i++)
    decimal.millionths = decimal.millionths * 10 + get_digit (digits, point + i);

  if (get_digit (digits, point + N_PLACES) >= 5)
    decimal.millionths++;
  if (decimal.millionths == 1000000)
    return (TrcDecimal){ .whole = decimal.whole + 1 };
  return decimal;
}

/* For what nearly all times are: no sign, no exponent and nothing to round. */
static gboolean
read_plain_decimal (const char *pos, const char *end, TrcDecimal *decimal)
{
  static const guint32 scales[N_PLACES + 1] = { 1000000, 100000, 10000, 1000, 100, 10, 1 };
  const char *first = pos;
  guint64 whole = 0;
  guint32 fraction = 0;

  for (; pos < end && trc_json_is_digit (*pos); pos++)
    whole = whole * 10 + (guint) (*pos - '0');
  if (pos == first || pos - first > 18)
    return FALSE;

  *decimal = (TrcDecimal){ .whole = (gint64) whole };
  if (pos == end)
    return TRUE;
  if (*pos != '.' || end - pos < 2 || end - pos > N_PLACES + 1)
    return FALSE;

  pos++;
  for (first = pos; pos < end && trc_json_is_digit (*pos); pos++)
    fraction = fraction * 10 + (guint) (*pos - '0');
  decimal->millionths = fraction * scales[pos - first];
  return pos == end;
}

gboolean
trc_json_to_decimal (const TrcJsonValue *value, TrcDecimal *decimal)
{
  Digits digits;

  if (G_LIKELY (read_plain_decimal (value->text, value->text + value->size, decimal)))
    return TRUE;
  if (!split_number (value->text, value->text + value->size, &digits))
    return FALSE;

  *decimal = round_magnitude (&digits);
  if (digits.is_negative)
    decimal->whole = -decimal->whole;
  if (digits.is_negative && decimal->millionths > 0)
    {
      decimal->whole--;
      decimal->millionths = 1000000 - decimal->millionths;
    }
  return TRUE;
}

gboolean
trc_json_to_integer (const TrcJsonValue *value, guint64 *bits)
{
  gboolean is_negative = value->size > 0 && *value->text == '-';
  gsize first = is_negative ? 1 : 0;
  guint64 magnitude = 0;

  if (value->size == first)
    return FALSE;
  for (gsize i = first; i < value->size; i++)
    {
      guint digit = (guint) (value->text[i] - '0');

      if (digit > 9)
        return FALSE;
      if (G_UNLIKELY (i >= 19) && magnitude > (G_MAXUINT64 - digit) / 10)
        return FALSE;
      magnitude = magnitude * 10 + digit;
    }
  if (is_negative && magnitude > (guint64) G_MAXINT64 + 1)
    return FALSE;

  *bits = is_negative ? -magnitude : magnitude;
  return TRUE;
}

double
trc_json_to_real (const TrcJsonValue *value)
{
  char text[MAX_REAL_SIZE + 1];
  gsize size = MIN (value->size, MAX_REAL_SIZE);

  memcpy (text, value->text, size);
  text[size] = '\0';
  return g_ascii_strtod (text, NULL);
}
