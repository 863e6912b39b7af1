/* SPDX-License-Identifier: MIT */

#include "trc-json-file.h"

#define BOM "\xef\xbb\xbf"
#define MIN_WIDENING 512

void
trc_json_file_clear (TrcJsonFile *file)
{
  g_clear_error (&file->error);
}

gboolean
trc_json_file_check (const TrcJsonFile *file, GError **error)
{
  if (file->error == NULL)
    return TRUE;

  g_propagate_error (error, g_error_copy (file->error));
  return FALSE;
}

/* Covers at least `size` bytes, or the rest of the file. */
static void
cover (TrcJsonFile *file, guint64 offset, gsize size)
{
  TrcWindow *window = file->window;
  guint64 file_size = trc_source_get_size (window->source);
  const guint8 *data = NULL;

  if (offset < file_size && file->error == NULL)
    data = trc_window_get (window, offset, MIN (size, file_size - offset), &file->error);

  if (data == NULL)
    {
      file->json = trc_json ("", 0);
      file->json.state = file->error != NULL ? TRC_JSON_FAILED : TRC_JSON_GOOD;
      file->end_offset = file_size;
      return;
    }
  size = MIN (window->offset + window->size - offset, file->limit);
  file->json = trc_json ((const char *) data, size);
  file->end_offset = offset + size;
}

void
trc_json_file_seek (TrcJsonFile *file, guint64 offset)
{
  cover (file, offset, 1);
}

void
trc_json_file_rewind (TrcJsonFile *file)
{
  cover (file, 0, strlen (BOM));
  if (file->end_offset >= strlen (BOM) && file->error == NULL &&
      memcmp (file->json.pos, BOM, strlen (BOM)) == 0)
    file->json.pos += strlen (BOM);
}

gboolean
trc_json_file_widen (TrcJsonFile *file, guint64 offset)
{
  guint64 size = file->end_offset - offset;

  if (file->end_offset == trc_source_get_size (file->window->source))
    return FALSE;
  if (size >= file->limit)
    {
      file->json.state = TRC_JSON_TOO_LONG;
      return FALSE;
    }

  g_cancellable_set_error_if_cancelled (file->cancellable, &file->error);
  cover (file, offset, MIN (2 * size + MIN_WIDENING, file->limit));
  return file->error == NULL;
}

/* Goes on to the bytes after the cursor's. */
static gboolean
advance (TrcJsonFile *file)
{
  file->json.pos = file->json.end;
  return trc_json_file_widen (file, file->end_offset);
}

int
trc_json_file_peek (TrcJsonFile *file)
{
  int byte = trc_json_peek (&file->json);

  while (byte == TRC_JSON_END && advance (file))
    byte = trc_json_peek (&file->json);
  return byte;
}

gboolean
trc_json_file_read (TrcJsonFile *file, TrcJsonValue *value)
{
  guint64 offset = trc_json_file_tell (file);

  do
    trc_json_read (&file->json, value);
  while (trc_json_file_retry (file, offset));
  return file->json.state == TRC_JSON_GOOD;
}

/* How far the passing of a long value has come. */
typedef struct
{
  gint64 depth;
  gboolean in_string;
  gboolean is_escaped;
} Nesting;

/* Gives TRUE when the value has ended. */
static gboolean
follow_nesting (TrcJson *json, Nesting *nesting)
{
  while (json->pos < json->end)
    {
      char byte = *json->pos++;

      if (nesting->is_escaped)
        nesting->is_escaped = FALSE;
      else if (byte == '"')
        nesting->in_string = !nesting->in_string;
      else if (nesting->in_string && byte == '\\')
        nesting->is_escaped = TRUE;
      else if (nesting->in_string)
        json->pos = trc_json_find_quote (json->pos, json->end);
      else if (byte == '{' || byte == '[')
        nesting->depth++;
      else if (byte == '}' || byte == ']')
        nesting->depth--;

      if (nesting->depth <= 0 && !nesting->in_string)
        return TRUE;
    }
  return FALSE;
}

gboolean
trc_json_file_pass (TrcJsonFile *file, TrcJsonValue *value)
{
  Nesting nesting = { 0 };
  guint64 offset;

  trc_json_file_peek (file);
  offset = trc_json_file_tell (file);
  if (trc_json_file_read (file, value))
    return TRUE;
  if (file->json.state != TRC_JSON_TOO_LONG && file->json.state != TRC_JSON_TOO_DEEP)
    return FALSE;

  *value = (TrcJsonValue){ .text = "" };
  trc_json_file_seek (file, offset);
  while (!follow_nesting (&file->json, &nesting))
    if (!advance (file))
      return trc_json_fail (&file->json);
  return TRUE;
}

static gboolean
find_byte (TrcJsonFile *file, char byte, guint64 end_offset)
{
  while (trc_json_file_tell (file) < end_offset)
    {
      const char *found = memchr (file->json.pos, byte, (gsize) (file->json.end - file->json.pos));

      if (found != NULL)
        {
          file->json.pos = found;
          return trc_json_file_tell (file) < end_offset;
        }
      if (!advance (file))
        break;
    }
  return FALSE;
}

gboolean
trc_json_file_find (TrcJsonFile *file, const char *pattern, guint64 end_offset)
{
  while (find_byte (file, *pattern, end_offset))
    for (const char *next = pattern + 1;; next++)
      {
        if (*next == '\0')
          return TRUE;

        file->json.pos++;
        if (trc_json_file_peek (file) != *next)
          break;
      }
  return FALSE;
}
