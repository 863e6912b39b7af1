/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-source.h"

/* Keeps content that cannot be read in place, because it was compressed or came
 * through a pipe. Small contents stay in memory. The others share one nameless
 * file in the cache folder, so that a thousand of them need one descriptor.
 * All zeros is an empty spool; the sources that it gives may outlive it. */
typedef struct
{
  TrcFile *file; /* made on first need */
  int fd;        /* of `file` */
  gboolean has_no_cache;
  guint64 file_size; /* of the finished contents */
  gsize memory_size; /* likewise */

  /* The content being written is in one of these. */
  TRC_VEC (guint8) buffer;
  guint64 n_written; /* after `file_size` */
} TrcSpool;

void trc_spool_clear (TrcSpool *spool);

gboolean trc_spool_write (TrcSpool *spool, const guint8 *data, gsize size, GError **error);

/* Each ends the content that was written since the last such call. */
TrcSource *trc_spool_finish (TrcSpool *spool, GError **error);
void trc_spool_abandon (TrcSpool *spool);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSpool, trc_spool_clear)
