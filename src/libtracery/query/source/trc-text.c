/* SPDX-License-Identifier: MIT */

#include "trc-text.h"

#include "store/trc-source.h"

#include <glib/gi18n-lib.h>

/* Python looks for an encoding's name in the first two lines. */
#define COOKIE_PATTERN "\\A(?:[^\\n]*\\n)?[ \\t]*#[^\\n]*?coding[:=][ \\t]*([-\\w.]+)"
#define COOKIE_SIZE 512
#define PARAGRAPH_SEPARATOR "\xe2\x80\xa9"
#define PARAGRAPH_SYMBOL "\xe2\x81\x8b"

static gboolean
check_size (guint64 size, GError **error)
{
  return size <= TRC_MAX_TEXT_SIZE ||
         trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("The file is larger than the limit of %u MiB for source code"),
                   TRC_MAX_TEXT_SIZE >> 20);
}

GBytes *
trc_text_read (const char *path, GError **error)
{
  g_autoptr (TrcSource) source = trc_source_new_for_path (path, error);
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (source);
  const guint8 *data;

  if (source == NULL || !check_size (trc_source_get_size (source), error))
    return NULL;
  data = trc_window_get (&window, 0, trc_source_get_size (source), error);
  return data != NULL ? g_bytes_new (data, trc_source_get_size (source)) : NULL;
}

static char *
dup_declared_encoding (const char *data, gsize size)
{
  g_autoptr (GRegex) regex = g_regex_new (COOKIE_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match_full (regex, data, (gssize) MIN (size, COOKIE_SIZE), 0, 0, &match, NULL)
             ? g_match_info_fetch (match, 1)
             : NULL;
}

static char *
convert (const char *data, gsize size)
{
  g_autofree char *declared = NULL;
  char *text = NULL;

  if (size >= 2 && (memcmp (data, "\xff\xfe", 2) == 0 || memcmp (data, "\xfe\xff", 2) == 0))
    return g_convert (data, (gssize) size, "UTF-8", "UTF-16", NULL, NULL, NULL);
  if (memchr (data, '\0', size) != NULL)
    return NULL;
  if (size >= 3 && memcmp (data, "\xef\xbb\xbf", 3) == 0)
    return g_utf8_make_valid (data + 3, (gssize) size - 3);
  if (g_utf8_validate_len (data, size, NULL))
    return g_strndup (data, size);

  if ((declared = dup_declared_encoding (data, size)) != NULL)
    text = g_convert (data, (gssize) size, "UTF-8", declared, NULL, NULL, NULL);
  if (text == NULL)
    text = g_convert (data, (gssize) size, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
  return text != NULL ? text : g_utf8_make_valid (data, (gssize) size);
}

/* Compilers end a line at a lone carriage return too. Text widgets also end one
 * at a paragraph separator, which would shift every later line. */
static void
unify_line_ends (char *text)
{
  char *out = text;

  for (const char *in = text; *in != '\0'; in++)
    if (*in != '\r')
      *out++ = *in;
    else if (in[1] != '\n')
      *out++ = '\n';
  *out = '\0';

  while ((text = strstr (text, PARAGRAPH_SEPARATOR)) != NULL)
    text = mempcpy (text, PARAGRAPH_SYMBOL, strlen (PARAGRAPH_SYMBOL));
}

char *
trc_text_decode (GBytes *bytes, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *converted = NULL;

  if (!check_size (size, error))
    return NULL;
  if ((converted = convert (size > 0 ? data : "", size)) == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("This is not a text file"));
      return NULL;
    }
  unify_line_ends (converted);
  return g_utf8_make_valid (converted, -1);
}
