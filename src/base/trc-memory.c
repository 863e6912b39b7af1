/* SPDX-License-Identifier: MIT */

#include "trc-memory.h"

#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((gsize) 2 << 20)

/* Faulting in the event columns 4 KiB at a time takes longer than filling them. The advice
 * covers every page of the block, because realloc() must copy a mapping that it has split. */
static gpointer
prefer_huge_pages (char *memory, gsize size)
{
  if (memory != NULL && size >= 2 * HUGE_PAGE)
    {
      gsize lead = (guintptr) memory % (gsize) sysconf (_SC_PAGESIZE);

      madvise (memory - lead, lead + size, MADV_HUGEPAGE);
    }
  return memory;
}

gpointer
trc_alloc (gsize count, gsize size)
{
  return prefer_huge_pages (g_try_malloc_n (MAX (count, 1), size), count * size);
}

gpointer
trc_alloc0 (gsize count, gsize size)
{
  return prefer_huge_pages (g_try_malloc0_n (MAX (count, 1), size), count * size);
}

void
trc_set_memory_error (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, _ ("There is not enough memory"));
}

gboolean
trc_resize (gpointer data_location, gsize count, gsize size)
{
  gpointer data;

  memcpy (&data, data_location, sizeof data);
  data = prefer_huge_pages (g_try_realloc_n (data, MAX (count, 1), size), count * size);
  if (data == NULL)
    return FALSE;

  memcpy (data_location, &data, sizeof data);
  return TRUE;
}

gboolean
trc_vec_grow (gpointer data_location, gsize *capacity, gsize wanted, gsize size)
{
  gsize grown = MAX (wanted, *capacity + *capacity / 2 + 4);

  if (!trc_resize (data_location, grown, size))
    return FALSE;
  *capacity = grown;
  return TRUE;
}
