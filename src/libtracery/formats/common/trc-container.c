/* SPDX-License-Identifier: MIT */

#include "trc-container.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <zstd.h>

#define CHUNK_SIZE ((gsize) 128 << 10)
#define HEAD_SIZE ((gsize) 1 << 20)

/* Moves the counts of bytes read and written into `n_in` and `n_out`. */
typedef enum
{
  STEP_MORE,
  STEP_FRAME_END,
  STEP_DAMAGED
} Step;

typedef struct
{
  const char *magic;
  gpointer (*create) (void);
  Step (*step) (gpointer state, const guint8 *in, gsize *n_in, guint8 *out, gsize *n_out);
  GDestroyNotify destroy;
} Codec;

static gpointer
gzip_create (void)
{
  return g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
}

static Step
gzip_step (gpointer state, const guint8 *in, gsize *n_in, guint8 *out, gsize *n_out)
{
  GConverterResult result =
      g_converter_convert (state, in, *n_in, out, *n_out, G_CONVERTER_NO_FLAGS, n_in, n_out, NULL);

  if (result == G_CONVERTER_FINISHED)
    g_converter_reset (state);
  return result == G_CONVERTER_ERROR      ? STEP_DAMAGED
         : result == G_CONVERTER_FINISHED ? STEP_FRAME_END
                                          : STEP_MORE;
}

static gpointer
zstd_create (void)
{
  return ZSTD_createDCtx ();
}

static Step
zstd_step (gpointer state, const guint8 *in, gsize *n_in, guint8 *out, gsize *n_out)
{ // NOLINT(readability-non-const-parameter)
  ZSTD_inBuffer input = { in, *n_in, 0 };
  ZSTD_outBuffer output = { out, *n_out, 0 };
  gsize result = ZSTD_decompressStream (state, &output, &input);

  *n_in = input.pos;
  *n_out = output.pos;
  return ZSTD_isError (result) ? STEP_DAMAGED : result == 0 ? STEP_FRAME_END : STEP_MORE;
}

static void
zstd_destroy (gpointer state)
{
  ZSTD_freeDCtx (state);
}

static const Codec *
find_codec (TrcSource *source)
{
  static const Codec codecs[] = {
    { "\x1f\x8b", gzip_create, gzip_step, g_object_unref },
    { "\x28\xb5\x2f\xfd", zstd_create, zstd_step, zstd_destroy },
    /* pzstd begins with a skippable frame. */
    { "\x50\x2a\x4d\x18", zstd_create, zstd_step, zstd_destroy },
  };
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (source);
  const guint8 *head = trc_window_get (&window, 0, 4, NULL);

  for (gsize i = 0; head != NULL && i < G_N_ELEMENTS (codecs); i++)
    if (memcmp (head, codecs[i].magic, strlen (codecs[i].magic)) == 0)
      return &codecs[i];
  return NULL;
}

static GOutputStream *
create_scratch_file (GError **error)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "tracery", NULL);
  g_autofree char *path = g_build_filename (folder, "scratch-XXXXXX", NULL);
  int fd = g_mkdir_with_parents (folder, 0700) == 0
               ? g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600)
               : -1;

  if (fd < 0)
    {
      g_autofree char *name = g_filename_display_name (folder);

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                   _ ("A temporary file cannot be made in %s: %s"), name, g_strerror (errno));
      return NULL;
    }
  g_unlink (path);
  return g_unix_output_stream_new (fd, TRUE);
}

static TrcSource *
finish_output (GOutputStream *output, GError **error)
{
  g_autoptr (GBytes) bytes = NULL;

  if (G_IS_UNIX_OUTPUT_STREAM (output))
    return trc_source_new_for_fd (
        fcntl (g_unix_output_stream_get_fd (G_UNIX_OUTPUT_STREAM (output)), F_DUPFD_CLOEXEC, 0),
        error);

  g_output_stream_close (output, NULL, NULL);
  bytes = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (output));
  return trc_source_new_for_bytes (bytes);
}

TrcSource *
trc_container_open_stream (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (GOutputStream) output = create_scratch_file (error);

  if (output == NULL ||
      g_output_stream_splice (output, stream, G_OUTPUT_STREAM_SPLICE_NONE, cancellable, error) < 0)
    return NULL;
  return finish_output (output, error);
}

TrcSource *
trc_container_open_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInputStream) stream = NULL;
  const char *path = g_file_is_native (file) ? g_file_peek_path (file) : NULL;
  GStatBuf info = { 0 };

  if (path != NULL && (g_stat (path, &info) != 0 || S_ISREG (info.st_mode)))
    {
      int fd = g_open (path, O_RDONLY | O_CLOEXEC, 0);
      int code = errno;

      if (fd >= 0)
        return trc_source_new_for_fd (fd, error);
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
      return NULL;
    }
  if (path != NULL && !S_ISFIFO (info.st_mode))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                           _ ("This is not a regular file"));
      return NULL;
    }

  stream = g_file_read (file, cancellable, error);
  return stream != NULL ? trc_container_open_stream (G_INPUT_STREAM (stream), cancellable, error)
                        : NULL;
}

typedef struct
{
  TrcUnwrapMode mode;
  TrcJob *job;
  guint64 limit;
  gboolean damaged;
} Unwrap;

static gboolean
write_inflated (Unwrap *unwrap,
                GOutputStream *output,
                const guint8 *data,
                gsize size,
                guint64 total,
                GError **error)
{
  if (total > unwrap->limit)
    {
      g_autofree char *limit = g_format_size_full (unwrap->limit, G_FORMAT_SIZE_IEC_UNITS);

      return trc_fail (
          error, G_IO_ERROR_MESSAGE_TOO_LARGE,
          _ ("The compressed data grows past the limit of %s. If it is a real capture, decompress it first"),
          limit);
    }
  if (g_output_stream_write_all (output, data, size, NULL, unwrap->job->cancellable, error))
    return TRUE;

  g_prefix_error (error, "%s: ", _ ("The decompressed data cannot be kept in the cache folder"));
  return FALSE;
}

static gboolean
pump (Unwrap *unwrap,
      const Codec *codec,
      gpointer state,
      TrcSource *source,
      GOutputStream *output,
      GError **error)
{
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (source);
  g_autofree guint8 *buffer = g_malloc (CHUNK_SIZE);
  guint64 size = trc_source_get_size (source);
  guint64 offset = 0, total = 0;
  Step step = STEP_MORE;

  while ((offset < size || step == STEP_MORE) &&
         (unwrap->mode != TRC_UNWRAP_HEAD || total < HEAD_SIZE))
    {
      gsize n_in = MIN (CHUNK_SIZE, size - offset), n_out = CHUNK_SIZE;
      const guint8 *in = trc_window_get (&window, offset, n_in, error);

      if (in == NULL)
        return FALSE;
      step = codec->step (state, in, &n_in, buffer, &n_out);
      if (step == STEP_DAMAGED || (step == STEP_MORE && n_in == 0 && n_out == 0))
        {
          unwrap->damaged = TRUE;
          return total > 0 || trc_fail (error, G_IO_ERROR_INVALID_DATA,
                                        _ ("The compressed data is damaged or truncated"));
        }
      offset += n_in;
      total += n_out;
      if (!write_inflated (unwrap, output, buffer, n_out, total, error) ||
          !trc_job_advance (unwrap->job, unwrap->mode == TRC_UNWRAP_ALL ? n_in : 0, error))
        return FALSE;
    }
  return TRUE;
}

static TrcSource *
inflate (Unwrap *unwrap, const Codec *codec, TrcSource *source, GError **error)
{
  g_autoptr (GOutputStream) output =
      unwrap->mode == TRC_UNWRAP_ALL ? create_scratch_file (error)
                                     : g_memory_output_stream_new (NULL, 0, g_try_realloc, g_free);
  gpointer state = output != NULL ? codec->create () : NULL;
  gboolean done = state != NULL && pump (unwrap, codec, state, source, output, error);

  if (state != NULL)
    codec->destroy (state);
  else if (output != NULL)
    trc_set_memory_error (error);
  return done ? finish_output (output, error) : NULL;
}

TrcSource *
trc_container_unwrap (TrcSource *source,
                      TrcUnwrapMode mode,
                      TrcJob *job,
                      gboolean *damaged,
                      GError **error)
{
  g_autoptr (TrcSource) current = trc_source_ref (source);
  Unwrap unwrap = {
    mode, job, MAX (TRC_MAX_INFLATE_FLOOR, trc_source_get_size (source) * TRC_MAX_INFLATE_RATIO)
  };
  const Codec *codec;

  for (guint depth = 0; (codec = find_codec (current)) != NULL; depth++)
    {
      g_autoptr (TrcSource) outer = g_steal_pointer (&current);

      if (depth == TRC_MAX_CONTAINER_DEPTH)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                       _ ("The data is compressed more often than the limit of %d layers"),
                       TRC_MAX_CONTAINER_DEPTH);
          return NULL;
        }
      /* Inflating takes most of the time that a compressed file needs. */
      if (mode == TRC_UNWRAP_ALL)
        {
          trc_job_begin_stage (job, 0.6, trc_source_get_size (outer));
          job->scope *= 0.4;
        }
      if ((current = inflate (&unwrap, codec, outer, error)) == NULL)
        return NULL;
    }
  if (damaged != NULL)
    *damaged = unwrap.damaged;
  return g_steal_pointer (&current);
}

TrcSource *
trc_container_open (GFile *file, TrcUnwrapMode mode, TrcJob *job, gboolean *damaged, GError **error)
{
  g_autoptr (TrcSource) stored = trc_container_open_file (file, job->cancellable, error);

  return stored != NULL ? trc_container_unwrap (stored, mode, job, damaged, error) : NULL;
}
