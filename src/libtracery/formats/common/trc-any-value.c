/* SPDX-License-Identifier: MIT */

#include "trc-any-value.h"

/* Binary values and lists are cut here: a label is for telling samples apart. */
#define MAX_TEXT 1024

enum
{
  STRING = TRC_BYTES (1),
  BOOLEAN = TRC_VARINT (2),
  INTEGER = TRC_VARINT (3),
  REAL = TRC_FIXED64 (4),
  ARRAY = TRC_BYTES (5),
  MAP = TRC_BYTES (6),
  BINARY = TRC_BYTES (7),
  STRING_INDEX = TRC_VARINT (8)
};

static guint32
to_hex (TrcStrings *strings, const TrcField *bytes)
{
  static const char digits[] = "0123456789abcdef";
  char text[MAX_TEXT];
  gsize length = 0;

  for (gsize i = 0; i < MIN (bytes->value, MAX_TEXT / 2); i++)
    {
      text[length++] = digits[bytes->data[i] >> 4];
      text[length++] = digits[bytes->data[i] & 15];
    }
  return trc_strings_add (strings, text, length);
}

guint32
trc_id_to_text (TrcStrings *strings, TrcField id)
{
  for (gsize i = 0; i < id.value; i++)
    if (id.data[i] != 0)
      return to_hex (strings, &id);
  return 0;
}

/* A list inside a list is only hinted at, so that nothing recurses. */
static guint32
scalar_to_text (TrcDictionary *dictionary, TrcWire value)
{
  TrcStrings *strings = dictionary->store->strings;
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  TrcField field;

  while (trc_wire_next (&value, &field))
    switch (field.tag)
      {
      case STRING:
        return trc_strings_add (strings, field.data, field.value);
      case STRING_INDEX:
        return trc_dictionary_get_string (dictionary, field.value);
      case BOOLEAN:
        return trc_strings_add_text (strings, field.value != 0 ? "true" : "false");
      case INTEGER:
        return trc_strings_printf (strings, "%" G_GINT64_FORMAT, (gint64) field.value);
      case REAL:
        return trc_strings_add_text (
            strings, g_ascii_formatd (number, sizeof number, "%.15g", trc_field_double (&field)));
      case BINARY:
        return to_hex (strings, &field);
      case ARRAY:
      case MAP:
        return trc_strings_add_text (strings, "…");
      default:
        break;
      }
  return value.failed ? TRC_NONE : 0;
}

static gboolean
append_text (GString *text, const TrcStrings *strings, guint32 id)
{
  const char *part = trc_strings_get (strings, id);

  g_string_append_len (text, part, (gssize) strnlen (part, MAX_TEXT));
  return id != TRC_NONE;
}

static guint32
list_to_text (TrcDictionary *dictionary, const TrcField *list)
{
  TrcStrings *strings = dictionary->store->strings;
  g_autoptr (GString) text = g_string_new (NULL);
  TrcWire items = trc_wire_enter (list);
  gboolean sound = TRUE;
  TrcField item;

  while (text->len < MAX_TEXT && trc_wire_next (&items, &item))
    {
      if (item.tag != TRC_BYTES (1))
        continue;
      g_string_append (text, text->len > 0 ? ", " : "");
      if (list->tag == MAP)
        {
          TrcWire pair = trc_wire_enter (&item);
          TrcField key = trc_wire_find (pair, TRC_BYTES (1));

          sound &= append_text (text, strings,
                                key.value > 0
                                    ? trc_strings_add (strings, key.data, key.value)
                                    : trc_dictionary_get_string (
                                          dictionary, trc_wire_find (pair, TRC_VARINT (3)).value));
          g_string_append_c (text, '=');
          item = trc_wire_find (pair, TRC_BYTES (2));
        }
      sound &= append_text (text, strings, scalar_to_text (dictionary, trc_wire_enter (&item)));
    }
  return sound && !items.failed ? trc_strings_add (strings, text->str, text->len) : TRC_NONE;
}

guint32
trc_any_value_to_text (TrcDictionary *dictionary, TrcWire value)
{
  TrcWire wire = value;
  TrcField field;

  if (trc_wire_next (&wire, &field) && (field.tag == ARRAY || field.tag == MAP))
    return list_to_text (dictionary, &field);
  return scalar_to_text (dictionary, value);
}
