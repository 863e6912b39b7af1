/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-sort.h"
#include "trc-store.h"

/* When a file holds a track's events in no order, reading their arguments in the order of time
 * takes a system call for each. Instead, a long stretch of them is copied in one pass.
 * All zeros is empty, and each stretch reuses the memory of the last. */
typedef struct
{
  TrcSource *copies;
  TRC_VEC (guint64) tags; /* of the stretch, with places in `copies` */
  TRC_VEC (guint8) bytes;
  TrcSortItems order;
} TrcGathered;

/* How many events of a track to gather at a time; 0 if the file has them nearly in order. */
guint32 trc_gather_choose_size (const TrcTrack *track);

gboolean trc_gather (TrcGathered *gathered,
                     const TrcTrack *track,
                     guint32 first,
                     guint32 end,
                     GCancellable *cancellable,
                     GError **error);
void trc_gathered_clear (TrcGathered *gathered);
