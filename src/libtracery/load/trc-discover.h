/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-format.h"

/* Files of a folder that belong together. */
typedef struct
{
  char *name;       /* the path from the searched folder to the run's own */
  GPtrArray *files; /* GFile */
  gint64 time_ns;   /* when it was recorded, else when it was last written */
} TrcRun;

void trc_run_free (TrcRun *run);

/* Searches a folder at any depth and gives its runs (TrcRun), newest first.
 * Finding none is an error. */
GPtrArray *trc_discover_runs (GFile *folder, GCancellable *cancellable, GError **error);

/* For a SavedModel's saved_model.pb or a .meta graph, the debug info that was
 * saved with it; else NULL. */
GFile *trc_discover_debug_info (GFile *file, GCancellable *cancellable);
