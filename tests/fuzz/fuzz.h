/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

/* One parser, with all that follows it. */
typedef struct
{
  const char *name;
  /* Gives NULL for input that the parser refuses. */
  TraceryDocument *(*load) (GBytes *input);
} FuzzTarget;

/* Ends with a target without a name. */
extern const FuzzTarget fuzz_targets[];

/* Gives whether the input was loaded. */
gboolean fuzz_run (const FuzzTarget *target, const guint8 *data, gsize size);

/* Analyses, queries, paints and exports a document. Errors are fine; crashes and criticals are not.
 */
void fuzz_exercise (TraceryDocument *document);
