/* SPDX-License-Identifier: MIT */

#include "trc-strings.h"

#include <glib/gi18n-lib.h>

#define BLOCK_SIZE ((gsize) 64 << 10)

typedef struct
{
  const char *text;
  gsize size;
} Entry;

struct _TrcStrings
{
  TrcIndex hashes; /* a hash's number is the string's id less 1 */
  TRC_VEC (Entry) entries;
  TRC_VEC (char *) blocks;
  char *spare;
  gsize n_spare;
  guint64 seed;
  gboolean too_long;
  gboolean out_of_memory;
};

TrcStrings *
trc_strings_new (void)
{
  TrcStrings *strings = g_new0 (TrcStrings, 1);

  strings->seed = trc_mix ((guintptr) strings);
  return strings;
}

void
trc_strings_free (TrcStrings *strings)
{
  TRC_VEC_FOREACH (block, &strings->blocks)
    g_free (*block);
  trc_vec_clear (&strings->blocks);
  trc_vec_clear (&strings->entries);
  trc_index_clear (&strings->hashes);
  g_free (strings);
}

static guint64
hash_bytes (guint64 seed, const char *text, gsize size)
{
  guint64 hash = seed + size;
  guint64 word = 0;

  for (; size >= sizeof word; text += sizeof word, size -= sizeof word)
    {
      memcpy (&word, text, sizeof word);
      hash = trc_mix (hash ^ word);
    }
  for (gsize i = 0; i < size; i++)
    word = word << 8 | (guchar) text[i];
  return trc_mix (hash + word);
}

/* Texts whose hashes collide take the following hash values. Leaves the first
 * free one in `hash` when the text is new. */
static guint32
look_up (const TrcStrings *strings, const char *text, gsize size, guint64 *hash)
{
  for (*hash = hash_bytes (strings->seed, text, size);; ++*hash)
    {
      guint32 number = trc_index_find (&strings->hashes, *hash);

      if (number == TRC_NONE)
        return TRC_NONE;
      if (strings->entries.data[number].size == size &&
          memcmp (strings->entries.data[number].text, text, size) == 0)
        return number + 1;
    }
}

static char *
copy_text (TrcStrings *strings, const char *text, gsize size)
{
  char *copy;

  if (size >= strings->n_spare)
    {
      gsize block_size = MAX (MIN (BLOCK_SIZE, 512 * (strings->blocks.len + 1)), size + 1);
      g_autofree char *block = trc_new (char, block_size);

      if (block == NULL || !trc_vec_push (&strings->blocks, block))
        return NULL;
      strings->spare = g_steal_pointer (&block);
      strings->n_spare = block_size;
    }
  copy = memcpy (strings->spare, text, size);
  copy[size] = '\0';
  strings->spare += size + 1;
  strings->n_spare -= size + 1;
  return copy;
}

guint32
trc_strings_add (TrcStrings *strings, const void *text, gsize size)
{
  g_autofree char *repaired = NULL;
  Entry entry;
  guint64 hash;
  guint32 id;

  strings->too_long |= size > TRC_MAX_STRING;
  if (size == 0 || size > TRC_MAX_STRING)
    return 0;

  id = look_up (strings, text, size, &hash);
  if (id == TRC_NONE && !g_utf8_validate_len (text, size, NULL))
    {
      text = repaired = g_utf8_make_valid (text, (gssize) size);
      size = strlen (repaired);
      id = look_up (strings, text, size, &hash);
    }
  if (id != TRC_NONE)
    return id;

  entry = (Entry){ copy_text (strings, text, size), size };
  if (entry.text == NULL || !trc_vec_reserve (&strings->entries, strings->entries.len + 1) ||
      trc_index_insert (&strings->hashes, hash) == TRC_NONE)
    {
      strings->out_of_memory = TRUE;
      return 0;
    }
  strings->entries.data[strings->entries.len++] = entry;
  return (guint32) strings->entries.len;
}

guint32
trc_strings_add_text (TrcStrings *strings, const char *text)
{
  return text != NULL ? trc_strings_add (strings, text, strlen (text)) : 0;
}

guint32
trc_strings_printf (TrcStrings *strings, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  return trc_strings_add_text (strings, text);
}

const char *
trc_strings_intern (TrcStrings *strings, const char *text)
{
  return trc_strings_get (strings, trc_strings_add_text (strings, text));
}

guint32
trc_strings_find (const TrcStrings *strings, const char *text)
{
  guint64 hash;

  return *text == '\0' ? 0 : look_up (strings, text, strlen (text), &hash);
}

const char *
trc_strings_get (const TrcStrings *strings, guint32 id)
{
  return id == 0 || id > strings->entries.len ? "" : strings->entries.data[id - 1].text;
}

guint32
trc_strings_count (const TrcStrings *strings)
{
  return (guint32) strings->entries.len + 1;
}

gboolean
trc_strings_check (const TrcStrings *strings, GError **error)
{
  if (strings->too_long)
    return trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                     _ ("A name is longer than the limit of %u MiB"), TRC_MAX_STRING >> 20);
  return !strings->out_of_memory || trc_fail_memory (error);
}

guint32
trc_hash_name (const char *name)
{
  return (guint32) trc_mix (g_str_hash (name));
}

void
trc_strings_forget_failure (TrcStrings *strings)
{
  strings->too_long = strings->out_of_memory = FALSE;
}
