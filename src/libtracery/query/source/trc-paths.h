/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* From paths that were recorded on one machine to the files of another. */

/* With forward slashes only, and no "." or empty components. */
char *trc_path_normalise (const char *recorded);

/* What follows a prefix of whole components, or NULL. Both are normalised. */
const char *trc_path_skip_prefix (const char *path, const char *prefix);

/* How many whole components two paths share at their ends. */
guint trc_path_count_shared_suffix (const char *a, const char *b);

/* The files below some folders, listed once. Hidden folders are left out, and
 * the listing stops at a limit, since a capture may lie in anybody's home. */
typedef struct _TrcFileIndex TrcFileIndex;

TrcFileIndex *trc_file_index_new (void);
void trc_file_index_free (TrcFileIndex *self);

/* Gives the path with the longest suffix in common with `recorded`, of at least
 * `min_shared` components, or NULL. Earlier folders and shallower files win ties. */
char *trc_file_index_find (TrcFileIndex *self,
                           GPtrArray *folders,
                           const char *recorded,
                           guint min_shared,
                           GCancellable *cancellable);
