/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-format.h"
#include "trc-spool.h"

/* Files that share their name up to the last dot and are read as one, as the six
 * of a dump of TensorFlow's debugger are. Naming any of them opens them all. */
typedef struct
{
  TrcSet base;
  GFile *file; /* any member */
  const TrcFormat *format;
  TrcSpool *spool;
} TrcFileSet;

/* The files (GFile) of the set that `file` belongs to, or NULL if it belongs to
 * none. The first is one that can be recognised, as an empty one cannot. */
GPtrArray *trc_file_set_list (GFile *file, GCancellable *cancellable);

/* What an importer needs to reach the other members. It borrows its arguments. */
TrcFileSet trc_file_set_make (GFile *file, const TrcFormat *format, TrcSpool *spool);
