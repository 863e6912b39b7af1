/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-links.h"
#include "trc-ops.h"

/* The one pass that reads every event's arguments, and what it gathers. */

/* From this op on, until the next change, ops belong to these groups; 0 is none. */
typedef struct
{
  guint32 event;
  guint64 run;   /* group_id or run_id */
  guint64 range; /* scope_range_id */
  gboolean has_group_id;
} TrcGroupChange;

typedef struct
{
  TrcEventRef event;
  gint64 level;
  gint64 number;
  gboolean has_number;
} TrcRoot;

/* A reading of an allocator or a counter. The texts are in the scan's pool. */
typedef struct
{
  guint32 event;
  guint32 series;
  guint32 unit; /* 0 for an allocator */
  double value;
} TrcReading;

/* A stretch of one track, of at most TRC_BLOCK_EVENTS. */
typedef struct
{
  const TrcTrack *track;
  guint32 first, end;
  TRC_VEC (TrcGroupChange) groups;
  TRC_VEC (TrcRoot) roots;
  TRC_VEC (TrcReading) readings;
  TrcSortItems launches; /* a link's id and an event, on either side of a launch */
  TrcLinkBlock links;
} TrcChunk;

typedef struct
{
  const TrcOps *ops; /* the model's */
  TrcStrings *strings;
  TRC_VEC (TrcChunk) chunks; /* in the order of ids */
  gsize *first_chunk;        /* by track number, with one more at the end */
} TrcScan;

gboolean trc_scan_run (TrcScan *scan, TrcModel *model, GCancellable *cancellable, GError **error);
void trc_scan_clear (TrcScan *scan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcScan, trc_scan_clear)

/* Goes through the groups of one track's ops in order. */
typedef struct
{
  const TrcChunk *chunk;
  gsize next;
  TrcGroupChange current;
} TrcGroupCursor;

static inline TrcGroupCursor
trc_group_cursor (const TrcScan *scan, const TrcTrack *track)
{
  return (TrcGroupCursor){ scan->chunks.data + scan->first_chunk[track->number] };
}

static inline const TrcGroupChange *
trc_group_cursor_seek (TrcGroupCursor *cursor, guint32 event)
{
  for (; event >= cursor->chunk->end; cursor->chunk++)
    *cursor = (TrcGroupCursor){ cursor->chunk };
  while (cursor->next < cursor->chunk->groups.len &&
         cursor->chunk->groups.data[cursor->next].event <= event)
    cursor->current = cursor->chunk->groups.data[cursor->next++];
  return &cursor->current;
}
