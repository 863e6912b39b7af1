/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-source.h"
#include "trc-json.h"

/* The JSON cursor on a file. It covers what a window holds, and what proves to be cut there is
 * read again from a wider one:
 *
 *   do
 *     trc_json_read (&file->json, &value);
 *   while (trc_json_file_retry (file, offset));
 *
 * After that, TRC_JSON_CUT means that the file itself has ended. A failure to read looks like
 * the end of the file, and is kept for trc_json_file_check(). */
typedef struct
{
  TrcJson json;
  TrcWindow *window;
  GCancellable *cancellable;
  gsize limit;        /* of what is read in one piece */
  guint64 end_offset; /* where the cursor's bytes end in the file */
  GError *error;
} TrcJsonFile;

#define TRC_JSON_FILE_INIT(window_, cancellable_)                                                  \
  {                                                                                                \
    .window = (window_), .cancellable = (cancellable_), .limit = TRC_MAX_JSON_PIECE                \
  }

void trc_json_file_clear (TrcJsonFile *file);
gboolean trc_json_file_check (const TrcJsonFile *file, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcJsonFile, trc_json_file_clear)

void trc_json_file_seek (TrcJsonFile *file, guint64 offset);

/* Goes to the start of the file, past a byte order mark. */
void trc_json_file_rewind (TrcJsonFile *file);

/* Where a byte under the cursor is in the file. */
static inline guint64
trc_json_file_locate (const TrcJsonFile *file, const char *pos)
{
  return file->end_offset - (guint64) (file->json.end - pos);
}

static inline guint64
trc_json_file_tell (const TrcJsonFile *file)
{
  return trc_json_file_locate (file, file->json.pos);
}

gboolean trc_json_file_widen (TrcJsonFile *file, guint64 offset);

/* If the cursor was cut before the file's end, puts it back at `offset` with more bytes. */
static inline gboolean
trc_json_file_retry (TrcJsonFile *file, guint64 offset)
{
  return G_UNLIKELY (file->json.state == TRC_JSON_CUT) && trc_json_file_widen (file, offset);
}

/* Like trc_json_peek(), through any amount of white space. */
int trc_json_file_peek (TrcJsonFile *file);

gboolean trc_json_file_read (TrcJsonFile *file, TrcJsonValue *value);

/* Reads a value too, but one of any size. Past the limit it is given as absent, and only its
 * quotes and brackets are checked. */
gboolean trc_json_file_pass (TrcJsonFile *file, TrcJsonValue *value);

/* Finds the bytes of `pattern` with nothing but white space between them, inside strings too, and
 * stops at the last. The first lies before `end_offset`. */
gboolean trc_json_file_find (TrcJsonFile *file, const char *pattern, guint64 end_offset);
