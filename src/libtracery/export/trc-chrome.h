/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-reader.h"

/* Writes Chrome trace JSON as a stream. Give it the events track by track, each track's in order.
 */
typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  gboolean names_hosts;
  GString *buffer;
  TrcReader reader;
  TrcIndex devices; /* those that have been named */
  const TrcTrack *track;
  guint64 first_thread; /* of the track in hand */
  GPtrArray *threads;   /* for each, a GArray of the ends of its open events */
} TrcChromeWriter;

void trc_chrome_writer_init (TrcChromeWriter *writer,
                             GOutputStream *stream,
                             gboolean names_hosts,
                             GCancellable *cancellable);
void trc_chrome_writer_clear (TrcChromeWriter *writer);
gboolean trc_chrome_writer_add (TrcChromeWriter *writer,
                                TrcEventRef event,
                                gboolean with_args,
                                GError **error);
gboolean trc_chrome_writer_finish (TrcChromeWriter *writer, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcChromeWriter, trc_chrome_writer_clear)
