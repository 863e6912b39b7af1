/* SPDX-License-Identifier: MIT */

/* What lies around the entries: an array alone, or an object whose other members make a header. */

#include "trc-chrome-private.h"

#define ENTRIES_KEY "traceEvents"
#define HEAD_SIZE ((gsize) 64 << 10)
/* Members are read in one piece up to this size. Larger ones, such as a system trace, are passed.
 */
#define MAX_MEMBER_SIZE ((gsize) 4 << 20)
#define MAX_HEADER_MEMBERS 256
#define MAX_KEY_SIZE 64

typedef struct
{
  char text[MAX_KEY_SIZE + 1]; /* empty for a longer one */
} Key;

static gboolean
read_key (TrcJsonFile *file, Key *key)
{
  guint64 offset = trc_json_file_tell (file);
  TrcJsonValue name = { 0 };

  do
    trc_json_read_key (&file->json, &name);
  while (trc_json_file_retry (file, offset));

  *key = (Key){ 0 };
  if (file->json.state != TRC_JSON_GOOD)
    return FALSE;
  if (name.size <= MAX_KEY_SIZE)
    trc_json_unescape (name.text, name.size, key->text);
  return TRUE;
}

/* Reads up to a member's value. Otherwise the cursor is past the object, or has failed. */
static gboolean
next_member (TrcJsonFile *file, Key *key)
{
  int byte = trc_json_file_peek (file);

  while (byte == ',')
    {
      file->json.pos++;
      byte = trc_json_file_peek (file);
    }
  if (byte != '}')
    return read_key (file, key);

  file->json.pos++;
  return FALSE;
}

static gboolean
enter_entries (TrcJsonFile *file, const Key *key)
{
  if (!g_str_equal (key->text, ENTRIES_KEY) || trc_json_file_peek (file) != '[')
    return FALSE;

  file->json.pos++;
  return TRUE;
}

static gboolean
keep_member (TrcChromeScan *scan, const Key *key, const TrcJsonValue *value)
{
  TrcArg arg = trc_chrome_make_arg (value);

  if (value->type == TRC_JSON_ABSENT || scan->header.list.len == MAX_HEADER_MEMBERS)
    return TRUE;

  arg.name = trc_strings_intern (scan->strings, key->text);
  arg.name_size = (guint32) strlen (arg.name);
  if (arg.type == TRC_ARG_TEXT)
    {
      guint32 id = value->has_escapes
                       ? trc_chrome_add_text (scan->strings, value->text, value->size)
                       : trc_strings_add (scan->strings, value->text, value->size);

      if (id == TRC_NONE)
        return FALSE;
      arg.text = trc_strings_get (scan->strings, id);
      arg.size = strlen (arg.text);
    }
  return trc_args_add (&scan->header, &arg);
}

/* A list that is too long to count counts as one. */
static guint64
count_items (const TrcJsonValue *list)
{
  TrcJson json = trc_json (list->text, list->size);
  TrcJsonValue item;
  guint64 count = 0;

  if (list->type != TRC_JSON_ARRAY)
    return list->type == TRC_JSON_ABSENT ? 1 : 0;

  trc_json_enter (&json, '[');
  while (trc_json_next (&json, ']') && trc_json_read (&json, &item))
    count++;
  return count;
}

static gboolean
read_entries (TrcChromeScan *scan, TrcJsonFile *file, GError **error)
{
  if (!trc_chrome_scan_entries (scan, trc_json_file_tell (file), error))
    return FALSE;

  scan->is_cut = trc_vec_last (&scan->slices).state == TRC_SLICE_CUT;
  trc_json_file_seek (file, trc_vec_last (&scan->slices).end);
  return TRUE;
}

/* Reads members until the object ends or the cursor fails. Sets `offset` to the last one's. */
static gboolean
read_members (TrcChromeScan *scan, TrcJsonFile *file, guint64 *offset, GError **error)
{
  TrcJsonValue value;
  Key key;

  for (*offset = trc_json_file_tell (file); !scan->is_cut && next_member (file, &key);
       *offset = trc_json_file_tell (file))
    {
      if (!scan->has_entries && enter_entries (file, &key))
        {
          if (!read_entries (scan, file, error))
            return FALSE;
        }
      else if (!trc_json_file_pass (file, &value))
        break;
      else if (g_str_equal (key.text, "samples"))
        scan->n_unsupported += count_items (&value);
      else if (g_str_equal (key.text, ENTRIES_KEY))
        trc_damage_add (&scan->damage, count_items (&value), *offset);
      else if (!keep_member (scan, &key, &value))
        return trc_fail_memory (error);
    }
  return TRUE;
}

/* After the broken member at `offset`, stops at the next thing that looks like one. */
static gboolean
find_member (TrcJsonFile *file, guint64 offset)
{
  trc_json_file_seek (file, offset + 1);
  while (trc_json_file_find (file, ",\"", G_MAXUINT64))
    {
      guint64 start = trc_json_file_tell (file);
      gboolean is_key;
      Key key;

      is_key = read_key (file, &key);
      trc_json_file_seek (file, start);
      if (is_key)
        return TRUE;
    }
  return FALSE;
}

static gboolean
read_object (TrcChromeScan *scan, TrcJsonFile *file, GError **error)
{
  gboolean is_damaged = FALSE;

  for (;;)
    {
      guint64 offset;

      if (!read_members (scan, file, &offset, error))
        return FALSE;
      if (file->json.state == TRC_JSON_CUT)
        scan->is_cut = TRUE;
      if (scan->is_cut)
        return TRUE;
      if (file->json.state == TRC_JSON_GOOD && trc_json_file_peek (file) == TRC_JSON_END)
        return TRUE;

      if (!is_damaged)
        trc_damage_add (&scan->damage, 1, offset);

      /* Text after the object is no part of it. Within a broken member, though, any brace may
       * seem to close it. */
      if (file->json.state == TRC_JSON_GOOD && !is_damaged && scan->has_entries)
        return TRUE;
      if (!find_member (file, offset))
        return TRUE;
      is_damaged = TRUE;
    }
}

static gboolean
read_array (TrcChromeScan *scan, TrcJsonFile *file, GError **error)
{
  if (!read_entries (scan, file, error))
    return FALSE;
  if (!scan->is_cut && trc_json_file_peek (file) != TRC_JSON_END)
    trc_damage_add (&scan->damage, 1, trc_json_file_tell (file));
  return TRUE;
}

/* Passes the first bracket, and gives it. */
static int
enter_file (TrcJsonFile *file)
{
  int byte;

  file->limit = MAX_MEMBER_SIZE;
  trc_json_file_rewind (file);
  byte = trc_json_file_peek (file);
  if (byte != TRC_JSON_END)
    file->json.pos++;
  return byte;
}

gboolean
trc_chrome_scan_file (TrcChromeScan *scan, GError **error)
{
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (scan->source);
  g_auto (TrcJsonFile) file = TRC_JSON_FILE_INIT (&window, scan->job->cancellable);
  int bracket = enter_file (&file);

  if (bracket == '[' && !read_array (scan, &file, error))
    return FALSE;
  if (bracket == '{' && !read_object (scan, &file, error))
    return FALSE;
  return trc_json_file_check (&file, error);
}

/* An entry may be broken or cut, so its phase is looked for as text. */
static gboolean
recognise_array (TrcJsonFile *file)
{
  if (trc_json_file_peek (file) != '{')
    return FALSE;

  while (trc_json_file_find (file, "\"ph\":\"", HEAD_SIZE))
    {
      TrcJsonValue phase;

      if (!trc_json_file_read (file, &phase))
        return FALSE;
      if (phase.size == 1)
        return TRUE;
    }
  return FALSE;
}

static gboolean
recognise_object (TrcJsonFile *file)
{
  static const char *const signs[] = { "displayTimeUnit", "distributedInfo", "deviceProperties",
                                       NULL };
  gboolean has_sign = FALSE;
  TrcJsonValue value;
  Key key;

  while (next_member (file, &key))
    {
      if (enter_entries (file, &key))
        return TRUE;
      has_sign |= g_strv_contains (signs, key.text);
      if (!trc_json_file_pass (file, &value))
        break;
    }

  /* The entries may lie beyond what is at hand, or behind a broken member. */
  if (file->json.state == TRC_JSON_CUT)
    return has_sign;
  if (file->json.state != TRC_JSON_BROKEN)
    return FALSE;

  trc_json_file_rewind (file);
  return trc_json_file_find (file, "\"" ENTRIES_KEY "\":[", MAX_MEMBER_SIZE);
}

gboolean
trc_chrome_recognise (TrcWindow *window)
{
  g_auto (TrcJsonFile) file = TRC_JSON_FILE_INIT (window, NULL);
  int bracket = enter_file (&file);

  if (bracket == '[')
    return recognise_array (&file);
  return bracket == '{' && recognise_object (&file);
}
