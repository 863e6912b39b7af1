/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-store.h"

/* One thing to read: a file or folder, bytes or a stream. */
typedef struct
{
  char *name; /* for messages */
  GFile *file;
  GBytes *bytes;
  GInputStream *stream;
  GPtrArray *set; /* GFile: all that are read with `file`, which is the first; else NULL */
} TrcInput;

TrcInput *trc_input_new_for_file (GFile *file);
TrcInput *trc_input_new (const char *name, GBytes *bytes, GInputStream *stream);
TrcInput *trc_input_ref (TrcInput *input);
void trc_input_unref (TrcInput *input);

/* Stack frame files have a store of their own, so that others can be attached
 * to the same events later. */
typedef struct
{
  TrcStore *store;
  TrcStore *debug;
  GPtrArray *files, *debug_files; /* GFile: those that were read into each */
} TrcLoaded;

void trc_loaded_clear (TrcLoaded *loaded);

typedef struct
{
  const char *otlp_layout; /* NULL lets the bytes decide */
  gboolean only_stacks;    /* leaves `store` empty, even of diagnostics */
} TrcLoadOptions;

/* Reads inputs (TrcInput) into finished stores. Of a folder it takes the newest
 * run. A bad file among good ones is a diagnostic, and not an error. */
gboolean trc_load (GPtrArray *inputs,
                   const TrcLoadOptions *options,
                   TrcJob *job,
                   TrcLoaded *loaded,
                   GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcLoaded, trc_loaded_clear)
