/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-track.h"

/* What some formats record beside their events. Times count from the file's own zero. */

typedef enum
{
  TRC_FLOW_START,
  TRC_FLOW_STEP,
  TRC_FLOW_FINISH,
} TrcFlowPhase;

/* Which event of its track a point belongs to. */
typedef enum
{
  TRC_BINDS_ENCLOSING, /* the innermost that holds its time */
  TRC_BINDS_NEXT,      /* the next that starts */
  TRC_BINDS_TAG,       /* the one with its tag that starts then */
} TrcFlowBinding;

/* A point on a track through which a flow passes. */
typedef struct
{
  const TrcTrack *track;
  guint64 key; /* a hash of the flow's category and id */
  gint64 time_ps;
  guint64 tag;
  guint8 phase;   /* TrcFlowPhase */
  guint8 binding; /* TrcFlowBinding */
  guint8 kind;    /* TrcLinkKind */
} TrcFlowPoint;

/* In the place of an event's id, for a sample. */
#define TRC_NO_EVENT G_MAXUINT64

/* A value of a series, which holds until the next. */
typedef struct
{
  const char *series;
  const char *unit; /* may be empty */
  gint64 time_ps;
  double value;
} TrcCounterSample;
