/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-memory.h"

/* A file that any thread can read. A pod has more files than a process may hold
 * open, so only those read last keep their descriptors. The others are opened
 * again when they are needed, which fails if their path leads elsewhere by then. */
typedef struct _TrcFile TrcFile;

/* Refuses anything but a regular file. */
TrcFile *trc_file_open (const char *path, GError **error);

/* For a file of our own that has no name, and so stays open. Takes over `fd`. */
TrcFile *trc_file_new_nameless (int fd);

TrcFile *trc_file_ref (TrcFile *file);
void trc_file_unref (TrcFile *file);

/* As it was when the file was first opened. */
guint64 trc_file_get_size (const TrcFile *file);

/* Fails if the file has changed since it was first opened, other than by
 * growing where `may_grow` allows that. */
gboolean trc_file_read (TrcFile *file,
                        guint8 *buffer,
                        guint64 offset,
                        gsize size,
                        gboolean may_grow,
                        GError **error);

/* Returns FALSE. */
gboolean trc_fail_changed (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFile, trc_file_unref)
