/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-source.h"

/* Finds inputs whose content has been read already: a file and a link to it, a
 * backup, or a compressed twin. */
typedef struct _TrcCopies TrcCopies;

TrcCopies *trc_copies_new (void);
void trc_copies_free (TrcCopies *copies);

/* Sets `original` to the name of an earlier source with the same bytes. If there
 * is none, sets it to NULL and remembers this one; `name` is then borrowed. */
gboolean trc_copies_check (TrcCopies *copies,
                           TrcSource *source,
                           const char *name,
                           const char **original,
                           GCancellable *cancellable,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCopies, trc_copies_free)
