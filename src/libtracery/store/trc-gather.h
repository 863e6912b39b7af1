/* SPDX-License-Identifier: MIT */

#pragma once

#pragma once

#include "trc-store.h"

/* When a file holds a track's events in no order, reading their arguments in the order of time
 * takes a system call for each. Instead, a long stretch of them is copied in one pass. */
typedef struct
{
  TrcSource *copies;
  guint64 *tags; /* of the stretch, with places in `copies` */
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

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcGathered, trc_gathered_clear)
