/* SPDX-License-Identifier: MIT */

#pragma once

/* Makes large captures by repeating the host events of a real one. */

#include "test-proto.h"
#include "xspace.pb-c.h"

#include <stdio.h>

/* The real capture. */
typedef struct
{
  Trc__Pb__XSpace *space;
  const Trc__Pb__XPlane *host;
  GPtrArray *ops;      /* the events that have an hlo_op */
  GHashTable *names;   /* metadata id to name */
  gint64 period_ps;    /* how long the capture lasts */
  gint64 link_keys[2]; /* of the stats _p and _c */
  guint64 n_events;
  guint64 seed;
} Pattern;

/* An event of the pattern, at its place in one of the tiles. */
typedef struct
{
  const Trc__Pb__XEvent *event;
  guint64 tile;
  gint64 start_ps, duration_ps;
} Placed;

void pattern_load (Pattern *self, const char *path, guint64 seed);
void pattern_clear (Pattern *self);
/* Event `number` of a line that repeats without end. Each tile runs at a pace of its own. */
Placed pattern_place (const Pattern *self, const Trc__Pb__XLine *line, guint64 number);
/* The same for the same seed and number. */
guint64 pattern_random (const Pattern *self, guint64 number);

/* A file too large to be put together in memory. */
typedef struct
{
  FILE *file;
  GByteArray *out; /* what has yet to be written */
} Sink;

Sink sink_open (const char *path);
void sink_close (Sink *self);
void sink_spill (Sink *self);
/* Like test_pb_begin() and test_pb_end(), for messages of gigabytes. */
off_t sink_begin (Sink *self, guint field);
void sink_end (Sink *self, off_t mark);
void sink_message (Sink *self, guint field, gconstpointer message);

typedef struct
{
  const char *name;
  void (*write) (const Pattern *pattern, guint64 n_events, const char *path);
} Shape;

/* Ends with one that has no name. */
extern const Shape shapes[];
