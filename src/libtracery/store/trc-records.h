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

/* A point on a track through which a flow passes. */
typedef struct
{
  const TrcTrack *track;
  const char *category;
  guint64 key; /* a hash of the category and the flow's id */
  gint64 time_ps;
  TrcFlowPhase phase;
  gboolean binds_to_next; /* and not to the event that holds the point */
} TrcFlowPoint;

/* A value of a series, which holds until the next. */
typedef struct
{
  const char *series;
  gint64 time_ps;
  double value;
} TrcCounterSample;
