/* SPDX-License-Identifier: MIT */

#include "trc-source.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIN_READ_AHEAD 512
/* Small enough to be still in the core's cache when it is parsed. */
#define MAX_READ_AHEAD ((gsize) 256 << 10)

struct _TrcSource
{
  int fd;
  GBytes *bytes;
  guint64 size;
  struct timespec modified;
  gboolean pinned;
};

static gboolean
fail_errno (GError **error)
{
  int code = errno;

  return trc_fail (error, g_io_error_from_errno (code), "%s", g_strerror (code));
}

static gboolean
fail_changed (GError **error)
{
  return trc_fail (error, G_IO_ERROR_WRONG_ETAG, _ ("The file has changed since it was opened"));
}

/* Takes over `fd`, also on failure. */
TrcSource *
trc_source_new_for_fd (int fd, GError **error)
{
  g_autoptr (TrcSource) source = g_atomic_rc_box_new0 (TrcSource);
  struct stat info;

  source->fd = fd;
  if (fstat (fd, &info) != 0)
    {
      fail_errno (error);
      return NULL;
    }
  if ((guint64) info.st_size >= TRC_MAX_FILE_SIZE)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("The file is larger than the limit of 1 TiB"));
      return NULL;
    }
  source->size = (guint64) info.st_size;
  source->modified = info.st_mtim;
  return g_steal_pointer (&source);
}

TrcSource *
trc_source_new_for_bytes (GBytes *bytes)
{
  TrcSource *source = g_atomic_rc_box_new0 (TrcSource);

  source->fd = -1;
  source->bytes = g_bytes_ref (bytes);
  source->size = g_bytes_get_size (bytes);
  return source;
}

TrcSource *
trc_source_ref (TrcSource *source)
{
  return g_atomic_rc_box_acquire (source);
}

static void
clear_source (gpointer data)
{
  TrcSource *source = data;

  if (source->fd >= 0)
    close (source->fd);
  g_clear_pointer (&source->bytes, g_bytes_unref);
}

void
trc_source_unref (TrcSource *source)
{
  g_atomic_rc_box_release_full (source, clear_source);
}

guint64
trc_source_get_size (const TrcSource *source)
{
  return source->size;
}

void
trc_source_pin (TrcSource *source)
{
  source->pinned = TRUE;
}

static gboolean
read_file (const TrcSource *source, guint8 *buffer, guint64 offset, gsize size, GError **error)
{
  struct stat info;

  for (gsize done = 0; done < size;)
    {
      gssize count = pread (source->fd, buffer + done, size - done, (off_t) (offset + done));

      if (count == 0)
        return fail_changed (error);
      if (count < 0 && errno != EINTR)
        return fail_errno (error);
      done += (gsize) MAX (count, 0);
    }

  /* Checked after the read, so that it covers a change during it. */
  if (fstat (source->fd, &info) != 0)
    return fail_errno (error);
  if (!source->pinned && (guint64) info.st_size > source->size)
    return TRUE;
  return ((guint64) info.st_size == source->size &&
          info.st_mtim.tv_sec == source->modified.tv_sec &&
          info.st_mtim.tv_nsec == source->modified.tv_nsec) ||
         fail_changed (error);
}

void
trc_window_clear (TrcWindow *window)
{
  trc_vec_clear (&window->buffer);
  window->size = 0;
}

static gboolean
fill (TrcWindow *window, guint64 offset, gsize size, GError **error)
{
  const TrcSource *source = window->source;
  gboolean sequential = offset >= window->offset && offset - window->offset <= 2 * window->size;

  window->size = 0;
  if (offset > source->size || size > source->size - offset)
    return fail_changed (error);

  if (source->bytes != NULL && source->size > 0)
    {
      window->data = g_bytes_get_data (source->bytes, &window->size);
      window->offset = 0;
      return TRUE;
    }

  window->read_ahead =
      CLAMP (sequential ? 4 * window->read_ahead : 0, MIN_READ_AHEAD, MAX_READ_AHEAD);
  size = MAX (size, MIN (window->read_ahead, source->size - offset));
  if (!trc_vec_reserve (&window->buffer, size + 1))
    return trc_fail_memory (error);
  if (size > 0 && !read_file (source, window->buffer.data, offset, size, error))
    return FALSE;

  window->data = window->buffer.data;
  window->offset = offset;
  window->size = size;
  return TRUE;
}

const guint8 *
trc_window_fill (TrcWindow *window, guint64 offset, gsize size, GError **error)
{
  return fill (window, offset, size, error) ? window->data + (offset - window->offset) : NULL;
}
