/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-index.h"

/* A pool that holds each text once, as valid UTF-8, at an address that never
 * changes. Id 0 is the empty string.
 *
 * Adding never fails on the spot, which keeps importers simple: a string that
 * does not fit becomes the empty one, and trc_strings_check() then says why. */
typedef struct _TrcStrings TrcStrings;

TrcStrings *trc_strings_new (void);
void trc_strings_free (TrcStrings *strings);
guint32 trc_strings_add (TrcStrings *strings, const void *text, gsize size);
guint32 trc_strings_add_text (TrcStrings *strings, const char *text);
guint32 trc_strings_printf (TrcStrings *strings, const char *format, ...) G_GNUC_PRINTF (2, 3);
const char *trc_strings_intern (TrcStrings *strings, const char *text);
guint32 trc_strings_find (const TrcStrings *strings, const char *text);
const char *trc_strings_get (const TrcStrings *strings, guint32 id);
guint32 trc_strings_count (const TrcStrings *strings);
gboolean trc_strings_check (const TrcStrings *strings, GError **error);

void trc_strings_forget_failure (TrcStrings *strings);

/* The same in every run and on every machine, because colours follow it. */
guint32 trc_hash_name (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcStrings, trc_strings_free)
