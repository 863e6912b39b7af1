/* SPDX-License-Identifier: MIT */

#include "window/app-application.h"

#include <glib/gi18n.h>
#include <locale.h>

#ifdef __GLIBC__
#include <malloc.h>

#define MIN_MAPPED_SIZE (256 << 10)
#define DEFAULT_MAX_MAPPINGS 65536
#define FRAME_ROOM (64 << 20)

/* Left alone, glibc comes to put blocks of up to 32 MiB on its heaps, where the columns of a
 * closed document stay resident. Mapping each large block returns them, but a frame would then
 * fault its pixels in anew. So the main thread's heap first grows by some untouched room, which
 * glibc uses before it maps anything. Gives the block that keeps the heap from shrinking again. */
static gpointer
tune_allocator (void)
{
  gpointer room, fence;

  /* With this debugging aid, which Meson gives every test, each realloc() would fill the room. */
  if (g_getenv ("MALLOC_PERTURB_") != NULL)
    return NULL;

  mallopt (M_MMAP_MAX, 0);
  room = g_try_malloc (FRAME_ROOM);
  fence = g_try_malloc (MIN_MAPPED_SIZE);
  g_free (room);
  mallopt (M_MMAP_MAX, DEFAULT_MAX_MAPPINGS);
  mallopt (M_MMAP_THRESHOLD, MIN_MAPPED_SIZE);
  return fence;
}

#endif

int
main (int argc, char **argv)
{
#ifdef __GLIBC__
  G_GNUC_UNUSED g_autofree gpointer fence = tune_allocator ();
#endif
  g_autoptr (AppApplication) application = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  application = app_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
