/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-format.h"
#include "trc-input.h"

#define TRC_MINUTE_NS (G_GINT64_CONSTANT (60) * 1000000000)

/* Something that the search of a folder came upon. */
typedef struct
{
  TrcInput *input; /* with a failure for a file, link or folder that cannot be read */
  GFile *folder;   /* that holds it; NULL for an unreadable folder */

  const TrcFormat *format; /* NULL for one that is only named like a capture */
  TrcContent content;
  gboolean is_packed; /* its times take reading it whole, which is not yet done */
  gint64 modified_ns;
  gint64 start_ns, stop_ns; /* 0 when unknown */
} TrcFind;

/* Searches a folder at any depth. Gives an array of TrcFind, in the order of their paths. */
GPtrArray *trc_finds_search (GFile *root, GCancellable *cancellable, GError **error);

/* Learns the format and times of a find from its whole content. */
void trc_find_identify (TrcFind *find, TrcSource *content, GCancellable *cancellable);

/* Learns the times of the packed finds. With `only_newest`, those that cannot be
 * of the newest run are spared, and stay packed. */
void trc_finds_unpack (GPtrArray *finds, gboolean only_newest, GCancellable *cancellable);
