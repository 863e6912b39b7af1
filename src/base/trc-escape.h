/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

/* Appends text from a file so that it stays text wherever it is going. The
 * library, the app and the command line each link their own copy.
 *
 * JSON is written here, and not by a library, because output is streamed by the
 * million lines and holds unsigned 64-bit ids, which those that build trees cannot represent. */

void trc_append_integer (GString *out, gint64 value);
void trc_append_json_text (GString *out, const char *text);

/* NULL, and a number that is not finite, become null. */
void trc_append_json (GString *out, GVariant *value);

/* Quotes as needed, and keeps a spreadsheet from reading the text as a formula. */
void trc_append_csv_text (GString *out, const char *text);
void trc_append_csv (GString *out, GVariant *value);

/* Spells out control characters, and ends with an ellipsis after `max_length` characters. */
void trc_append_printable (GString *out, const char *text, gsize max_length);
char *trc_dup_printable (const char *text, gsize max_length);

/* Whether UTF-8 text begins with a C1 control, which takes two bytes and which terminals obey. */
static inline gboolean
trc_is_c1_control (const char *text)
{
  return (guchar) text[0] == 0xc2 && ((guchar) text[1] & 0xe0) == 0x80;
}
