/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-format.h"

/* A dump of TensorFlow's debugger is a set of six files, which share their name
 * up to the last dot. Importing any of them reads them all. */

/* The files (GFile) of the set that `file` belongs to, or NULL if it belongs to
 * none. The first is one that can be recognised, as an empty one cannot. */
GPtrArray *trc_dump_list_files (GFile *file, GCancellable *cancellable);
