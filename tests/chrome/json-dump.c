/* SPDX-License-Identifier: MIT */

/* Says what the JSON cursor makes of documents. It reads a line of base64 for each, and prints the
 * cursor's state and then, if that is good, the tokens. Strings are decoded, and given in hex. */

#include "formats/common/trc-json.h"

#include <stdio.h>

static void
print_string (const TrcJsonValue *value)
{
  g_autofree char *plain = g_malloc (value->size + 1);
  gsize size = trc_json_unescape (value->text, value->size, plain);

  g_assert_true (value->has_escapes || size == value->size);
  printf (" s");
  for (gsize i = 0; i < size; i++)
    printf ("%02x", (guchar) plain[i]);
}

static void
print_number (const TrcJsonValue *value)
{
  TrcDecimal decimal;
  guint64 bits;

  g_assert_true (trc_json_to_decimal (value, &decimal));
  printf (" n%" G_GINT64_FORMAT ":%u:%.17g:", decimal.whole, decimal.millionths,
          trc_json_to_real (value));
  if (trc_json_to_integer (value, &bits))
    printf ("%" G_GUINT64_FORMAT, bits);
}

/* Reads a scalar, or enters a container and notes its closer. */
static void
print_value (TrcJson *json, GString *closers)
{
  int byte = trc_json_peek (json);
  TrcJsonValue value;

  if (byte == '{' || byte == '[')
    {
      g_assert_true (trc_json_enter (json, (char) byte));
      g_string_append_c (closers, byte == '{' ? '}' : ']');
      printf (" %c", byte);
      return;
    }

  g_assert_true (trc_json_read (json, &value));
  if (value.type == TRC_JSON_STRING)
    print_string (&value);
  else if (value.type == TRC_JSON_NUMBER)
    print_number (&value);
  else
    printf (" w%.*s", (int) value.size, value.text);
}

static void
print_tokens (TrcJson json)
{
  g_autoptr (GString) closers = g_string_new ("");

  print_value (&json, closers);
  while (closers->len > 0)
    {
      char closer = closers->str[closers->len - 1];
      TrcJsonValue key;

      if (closer == '}' ? trc_json_next_member (&json, &key) : trc_json_next (&json, closer))
        {
          if (closer == '}')
            print_string (&key);
          print_value (&json, closers);
          continue;
        }
      g_assert_cmpint (json.state, ==, TRC_JSON_GOOD);
      g_string_truncate (closers, closers->len - 1);
      printf (" %c", closer);
    }
}

static void
dump (const char *line)
{
  static const char *const states[] = { "good", "cut", "broken", "deep" };
  gsize size;
  g_autofree guchar *decoded = g_base64_decode (line, &size);
  /* Of the exact size, so that a sanitizer sees any read past the end. */
  g_autofree char *text = g_memdup2 (decoded, size);
  TrcJson json = trc_json (size > 0 ? text : "", size);
  TrcJsonValue value;

  if (trc_json_read (&json, &value) && trc_json_peek (&json) != TRC_JSON_END)
    json.state = TRC_JSON_BROKEN;

  printf ("%s", states[json.state]);
  if (json.state == TRC_JSON_GOOD)
    print_tokens (trc_json (text, size));
  printf ("\n");
}

int
main (void)
{
  g_autofree char *line = NULL;
  gsize capacity = 0;

  while (getline (&line, &capacity, stdin) > 0)
    dump (line);
  return 0;
}
