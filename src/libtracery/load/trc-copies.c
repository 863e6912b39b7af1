/* SPDX-License-Identifier: MIT */

/* Nearly all files differ in their size or at their ends, so only those are
 * looked at first. A file that agrees there is compared with the first such file;
 * any more are told apart by a digest, so that none is compared with all. */

#include "trc-copies.h"

#define END_SIZE ((gsize) 512)
#define CHUNK_SIZE ((gsize) 256 << 10)

typedef struct
{
  TrcSource *source;
  const char *name;
} First;

struct _TrcCopies
{
  GHashTable *by_ends;   /* digest → First */
  GHashTable *by_digest; /* digest → name */
};

static void
free_first (gpointer data)
{
  First *first = data;

  trc_source_unref (first->source);
  g_free (first);
}

TrcCopies *
trc_copies_new (void)
{
  TrcCopies *copies = g_new0 (TrcCopies, 1);

  copies->by_ends = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_first);
  copies->by_digest = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return copies;
}

void
trc_copies_free (TrcCopies *copies)
{
  g_hash_table_unref (copies->by_ends);
  g_hash_table_unref (copies->by_digest);
  g_free (copies);
}

/* Of the size, and of `part_size` bytes at each end. */
static char *
digest (TrcSource *source, guint64 part_size, GCancellable *cancellable, GError **error)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (source);
  guint64 size = trc_source_get_size (source);
  guint64 offset = 0;

  g_checksum_update (checksum, (const guchar *) &size, sizeof size);
  while (offset < size)
    {
      gsize length = MIN (MIN (CHUNK_SIZE, part_size), size - offset);
      const guint8 *data = trc_window_get (&window, offset, length, error);

      if (data == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      g_checksum_update (checksum, data, (gssize) length);
      offset += length;
      if (offset >= part_size)
        offset = MAX (offset, size - part_size);
    }
  return g_strdup (g_checksum_get_string (checksum));
}

/* The sources have one size. An earlier one that can no longer be read is no original. */
static gboolean
have_same_bytes (TrcSource *a, TrcSource *b, GCancellable *cancellable)
{
  g_auto (TrcWindow) first = TRC_WINDOW_INIT (a);
  g_auto (TrcWindow) second = TRC_WINDOW_INIT (b);
  guint64 size = trc_source_get_size (a);

  for (guint64 offset = 0; offset < size; offset += CHUNK_SIZE)
    {
      gsize length = MIN (CHUNK_SIZE, size - offset);
      const guint8 *one = trc_window_get (&first, offset, length, NULL);
      const guint8 *other = trc_window_get (&second, offset, length, NULL);

      if (one == NULL || other == NULL || g_cancellable_is_cancelled (cancellable))
        return FALSE;
      if (memcmp (one, other, length) != 0)
        return FALSE;
    }
  return TRUE;
}

gboolean
trc_copies_check (TrcCopies *copies,
                  TrcSource *source,
                  const char *name,
                  const char **original,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autofree char *ends = digest (source, END_SIZE, cancellable, error);
  g_autofree char *whole = NULL;
  First *first;

  *original = NULL;
  if (ends == NULL)
    return FALSE;

  first = g_hash_table_lookup (copies->by_ends, ends);
  if (first == NULL)
    {
      first = g_new (First, 1);
      *first = (First){ .source = trc_source_ref (source), .name = name };
      g_hash_table_insert (copies->by_ends, g_steal_pointer (&ends), first);
      return TRUE;
    }
  if (have_same_bytes (first->source, source, cancellable))
    {
      *original = first->name;
      return TRUE;
    }

  whole = digest (source, trc_source_get_size (source), cancellable, error);
  if (whole == NULL)
    return FALSE;

  *original = g_hash_table_lookup (copies->by_digest, whole);
  if (*original == NULL)
    g_hash_table_insert (copies->by_digest, g_steal_pointer (&whole), (gpointer) name);
  return TRUE;
}
