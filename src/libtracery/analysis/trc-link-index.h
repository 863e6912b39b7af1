/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-sort.h"
#include "trc-model.h"

/* Some of the link ends of one host. */
typedef struct
{
  const TrcFacts *facts;
  const TrcHost *host;
  TrcLinkKind kind;
  TrcLinkSide sides;
  gboolean skips_ops;
} TrcLinkChoice;

/* Finds the events that have such ends by their key. */
TrcLinkIndex *
trc_link_index_new (const TrcLinkChoice *choice, GCancellable *cancellable, GError **error);
void trc_link_index_free (TrcLinkIndex *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcLinkIndex, trc_link_index_free)

/* The events of one key, by start and then by id. */
typedef struct
{
  const TrcStore *store;
  const TrcSortItem *items; /* a key, and a pair of track and event */
  gsize count;
} TrcLinked;

/* `place` starts as 0, and makes it quick to find keys that count up. */
TrcLinked trc_link_index_find (const TrcLinkIndex *index, guint64 key, gsize *place);

static inline TrcEventRef
trc_linked_get (TrcLinked linked, gsize position)
{
  guint64 value = linked.items[position].value;

  return (TrcEventRef){ .track = linked.store->tracks.data[value >> 32], .index = (guint32) value };
}

static inline gint64
trc_linked_start (TrcLinked linked, gsize position)
{
  TrcEventRef event = trc_linked_get (linked, position);

  return trc_event_start (event.track, event.index);
}
