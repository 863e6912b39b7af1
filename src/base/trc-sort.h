/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-job.h"

typedef struct
{
  guint64 key;
  guint64 value;
} TrcSortItem;

typedef TRC_VEC (TrcSortItem) TrcSortItems;

/* Maps a signed number to a key that sorts the same way. */
static inline guint64
trc_sort_key (gint64 value)
{
  return (guint64) value ^ (G_GUINT64_CONSTANT (1) << 63);
}

static inline gint64
trc_sort_key_value (guint64 key)
{
  return (gint64) (key ^ (G_GUINT64_CONSTANT (1) << 63));
}

/* A stable sort by key, in linear time. */
gboolean trc_sort (TrcSortItem *items, gsize count, GCancellable *cancellable, GError **error);

/* The same, for a caller that has room for `count` more items. */
gboolean trc_sort_with_scratch (TrcSortItem *items,
                                TrcSortItem *scratch,
                                gsize count,
                                GCancellable *cancellable,
                                GError **error);

/* The position of the first item whose key is not below `key`. */
gsize trc_sort_search (const TrcSortItem *items, gsize count, guint64 key);
