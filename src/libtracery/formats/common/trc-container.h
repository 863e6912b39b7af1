/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-job.h"
#include "store/trc-source.h"

/* Opening inputs and removing compression. Whatever cannot be read in place is
 * written to an unlinked file in the user's cache folder first. */

TrcSource *trc_container_open_file (GFile *file, GCancellable *cancellable, GError **error);
TrcSource *
trc_container_open_stream (GInputStream *stream, GCancellable *cancellable, GError **error);

typedef enum
{
  TRC_UNWRAP_ALL,
  TRC_UNWRAP_IN_MEMORY, /* for one record of a file */
  TRC_UNWRAP_HEAD,      /* in memory, and only enough to recognise the content */
} TrcUnwrapMode;

/* Removes every layer of gzip and zstd. When the compressed data is cut or
 * damaged, gives what came before that and sets `damaged`. */
TrcSource *trc_container_unwrap (TrcSource *source,
                                 TrcUnwrapMode mode,
                                 TrcJob *job,
                                 gboolean *damaged,
                                 GError **error);

/* Opens a file and unwraps it. */
TrcSource *trc_container_open (GFile *file,
                               TrcUnwrapMode mode,
                               TrcJob *job,
                               gboolean *damaged,
                               GError **error);
