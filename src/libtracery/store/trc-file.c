/* SPDX-License-Identifier: MIT */

#include "trc-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_IDLE_FILES 128

struct _TrcFile
{
  char *path; /* NULL for a nameless file, which takes no part in the pool */
  struct stat first;

  /* Guarded by `pool_lock`. */
  int fd; /* -1 while closed */
  guint n_readers;
  GList link; /* in `idle_files` while the file is open and has no readers */
};

static GMutex pool_lock;
static GQueue idle_files; /* the one read longest ago comes first */

static gboolean
fail_errno (GError **error)
{
  int code = errno;

  return trc_fail (error, g_io_error_from_errno (code), "%s", g_strerror (code));
}

gboolean
trc_fail_changed (GError **error)
{
  return trc_fail (error, G_IO_ERROR_WRONG_ETAG, _ ("The file has changed since it was opened"));
}

/* Most descriptors are left to the program that uses the library. */
static guint
count_allowed_files (void)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) != 0)
    return MAX_IDLE_FILES;
  return (guint) MIN (limit.rlim_cur / 4, MAX_IDLE_FILES);
}

/* Makes room for one more. Needs the lock. */
static void
close_oldest_files (void)
{
  guint n_allowed = count_allowed_files ();

  while (idle_files.length > 0 && idle_files.length >= n_allowed)
    {
      TrcFile *oldest = g_queue_pop_head_link (&idle_files)->data;

      close (oldest->fd);
      oldest->fd = -1;
    }
}

/* Opening a device can have effects, so the type is checked first. Should the
 * file be swapped after that, opening does not block, and its size is 0. */
static int
open_path (const char *path, struct stat *info, GError **error)
{
  int fd;

  if (stat (path, info) == 0 && !S_ISREG (info->st_mode))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                           _ ("This is not a regular file"));
      return -1;
    }

  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0)
    {
      fail_errno (error);
      return -1;
    }
  if (fstat (fd, info) != 0)
    {
      fail_errno (error);
      close (fd);
      return -1;
    }
  return fd;
}

static int
open_again (const TrcFile *file, GError **error)
{
  struct stat info;
  int fd = open_path (file->path, &info, error);

  if (fd < 0)
    return -1;
  if (info.st_dev != file->first.st_dev || info.st_ino != file->first.st_ino)
    {
      trc_fail_changed (error);
      close (fd);
      return -1;
    }
  return fd;
}

/* Gives the descriptor, which stays open until end_reading(), or -1 if the file is closed. */
static int
begin_reading (TrcFile *file)
{
  int fd;

  g_mutex_lock (&pool_lock);
  if (file->fd >= 0 && file->n_readers == 0)
    g_queue_unlink (&idle_files, &file->link);
  file->n_readers++;
  fd = file->fd;
  g_mutex_unlock (&pool_lock);
  return fd;
}

/* Opening can be slow and is done without the lock, so another reader may have been first. */
static int
adopt_descriptor (TrcFile *file, int fd)
{
  int kept;

  g_mutex_lock (&pool_lock);
  close_oldest_files ();
  if (file->fd < 0)
    file->fd = fd;
  kept = file->fd;
  g_mutex_unlock (&pool_lock);

  if (kept != fd)
    close (fd);
  return kept;
}

static void
end_reading (TrcFile *file)
{
  g_mutex_lock (&pool_lock);
  file->n_readers--;
  if (file->fd >= 0 && file->n_readers == 0)
    g_queue_push_tail_link (&idle_files, &file->link);
  g_mutex_unlock (&pool_lock);
}

TrcFile *
trc_file_open (const char *path, GError **error)
{
  struct stat info;
  int fd = open_path (path, &info, error);
  TrcFile *file;

  if (fd < 0)
    return NULL;

  file = g_atomic_rc_box_new0 (TrcFile);
  file->path = g_strdup (path);
  file->first = info;
  file->fd = -1;
  file->n_readers = 1;
  file->link.data = file;
  adopt_descriptor (file, fd);
  end_reading (file);
  return file;
}

TrcFile *
trc_file_new_nameless (int fd)
{
  TrcFile *file = g_atomic_rc_box_new0 (TrcFile);

  file->fd = fd;
  return file;
}

TrcFile *
trc_file_ref (TrcFile *file)
{
  return g_atomic_rc_box_acquire (file);
}

static void
clear_file (gpointer data)
{
  TrcFile *file = data;
  int fd = file->path != NULL ? begin_reading (file) : file->fd;

  if (fd >= 0)
    close (fd);
  g_free (file->path);
}

void
trc_file_unref (TrcFile *file)
{
  g_atomic_rc_box_release_full (file, clear_file);
}

guint64
trc_file_get_size (const TrcFile *file)
{
  return (guint64) file->first.st_size;
}

static gboolean
read_fully (int fd, guint8 *buffer, guint64 offset, gsize size, GError **error)
{
  gsize done = 0;

  while (done < size)
    {
      gssize count = pread (fd, buffer + done, size - done, (off_t) (offset + done));

      if (count > 0)
        done += (gsize) count;
      else if (count == 0)
        return trc_fail_changed (error);
      else if (errno != EINTR)
        return fail_errno (error);
    }
  return TRUE;
}

static gboolean
check_unchanged (const TrcFile *file, int fd, gboolean may_grow, GError **error)
{
  struct stat info;

  if (fstat (fd, &info) != 0)
    return fail_errno (error);
  if (may_grow && info.st_size > file->first.st_size)
    return TRUE;
  if (info.st_size != file->first.st_size || info.st_mtim.tv_sec != file->first.st_mtim.tv_sec ||
      info.st_mtim.tv_nsec != file->first.st_mtim.tv_nsec)
    return trc_fail_changed (error);
  return TRUE;
}

gboolean
trc_file_read (TrcFile *file,
               guint8 *buffer,
               guint64 offset,
               gsize size,
               gboolean may_grow,
               GError **error)
{
  gboolean done = FALSE;
  int fd;

  if (file->path == NULL)
    return read_fully (file->fd, buffer, offset, size, error);

  fd = begin_reading (file);
  if (fd < 0)
    {
      fd = open_again (file, error);
      if (fd >= 0)
        fd = adopt_descriptor (file, fd);
    }

  /* Checked after the read, so that it covers a change during it. */
  if (fd >= 0 && read_fully (fd, buffer, offset, size, error))
    done = check_unchanged (file, fd, may_grow, error);
  end_reading (file);
  return done;
}
