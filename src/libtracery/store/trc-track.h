/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-job.h"
#include "trc-limits.h"

typedef struct _TrcDevice TrcDevice;
typedef struct _TrcLane TrcLane;
typedef struct _TrcNode TrcNode;
typedef struct _TrcQuartet TrcQuartet;

/* What the events of one name share. Kinds are numbered per device. */
typedef struct
{
  const char *name;      /* the display name, else the name */
  const char *long_name; /* the name, where there is a display name too; else NULL */
  const char *label;     /* what the timeline writes on the event */
  guint64 args_offset;   /* of the shared arguments in the file; 0 for none */
  guint32 name_id;
  guint32 color;
  gboolean bookkeeping; /* the recorder's own notes, which are not drawn by default */
} TrcKind;

/* A recorded total of many runs, which has no start. */
typedef struct
{
  guint64 tag;
  gint64 count;
  gint64 total_ps;
  gint64 self_ps;
  gint64 min_ps;
} TrcAggregate;

/* A row of events, ordered by start and then by falling duration. An event is
 * an index into the three columns; its id is `first_id` plus that index. */
typedef struct
{
  const TrcDevice *device;
  const TrcKind *kinds;
  guint32 n_kinds;
  const char *name;
  gint64 key;
  guint64 first_id;
  guint32 number; /* among all tracks */
  guint32 n_events;
  gint64 *start_ps;
  gint64 *duration_ps;
  guint64 *tags;
  gint64 end_ps; /* of the event that ends last */
  gboolean holds_counters;
  TRC_VEC (TrcAggregate) aggregates;

  /* Set by trc_lanes_build(). Bookkeeping events have the last lanes to themselves. */
  TrcLane *lanes;
  guint32 n_lanes;
  guint32 n_work_lanes;
  guint32 *lane_events;
  TrcNode *nodes;
  gsize n_nodes;
  TrcQuartet *quartets;
  TrcNode *copies;
} TrcTrack;

/* A tag packs an event's kind, whether it is asynchronous, and its place in the file. */
#define TRC_TAG_ASYNC (G_GUINT64_CONSTANT (1) << TRC_KIND_BITS)

/* The place of an event without arguments of its own, which spares going back to the file. */
#define TRC_NO_ARGS (TRC_MAX_FILE_SIZE - 1)

static inline guint64
trc_tag (guint32 kind, guint64 offset)
{
  return offset << (TRC_KIND_BITS + 1) | kind;
}

static inline guint32
trc_tag_kind (guint64 tag)
{
  return (guint32) tag & (TRC_MAX_KINDS - 1);
}

static inline guint64
trc_tag_offset (guint64 tag)
{
  return tag >> (TRC_KIND_BITS + 1);
}

static inline const TrcKind *
trc_track_kind (const TrcTrack *track, guint32 event)
{
  return &track->kinds[trc_tag_kind (track->tags[event])];
}

static inline gint64
trc_track_end (const TrcTrack *track, guint32 event)
{
  return track->start_ps[event] + track->duration_ps[event];
}

/* Forces a span into the range of times. Gives FALSE if that changed it. */
static inline gboolean
trc_clamp_span (gint64 *start_ps, gint64 *duration_ps)
{
  if (G_LIKELY (*start_ps >= TRC_TIME_MIN && *start_ps <= TRC_TIME_MAX && *duration_ps >= 0 &&
                *duration_ps <= TRC_TIME_MAX - *start_ps))
    return TRUE;

  *start_ps = CLAMP (*start_ps, TRC_TIME_MIN, TRC_TIME_MAX);
  *duration_ps = CLAMP (*duration_ps, 0, TRC_TIME_MAX - *start_ps);
  return FALSE;
}

/* Names one event of any track. */
typedef struct
{
  const TrcTrack *track;
  guint32 index;
} TrcEventRef;

void trc_track_free (TrcTrack *track);
gboolean trc_track_allocate (TrcTrack *track, guint64 n_events, GError **error);
gboolean trc_track_grow (TrcTrack *track, gsize *capacity, GError **error);
void trc_track_trim (TrcTrack *track);
gboolean trc_track_sort (TrcTrack *track, GCancellable *cancellable, GError **error);

/* The first event that starts at or after `time_ps`, or the event count. */
guint32 trc_track_search (const TrcTrack *track, gint64 time_ps);

/* For a track whose size is not known in advance; trim it at the end. */
static inline gboolean
trc_track_append (TrcTrack *track,
                  gsize *capacity,
                  gint64 start_ps,
                  gint64 duration_ps,
                  guint64 tag,
                  GError **error)
{
  if (G_UNLIKELY (track->n_events == *capacity) && !trc_track_grow (track, capacity, error))
    return FALSE;

  track->start_ps[track->n_events] = start_ps;
  track->duration_ps[track->n_events] = duration_ps;
  track->tags[track->n_events++] = tag;
  return TRUE;
}
