/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-analysis.h"

/* Which step of its host each launch was made in. Ids mostly rise with time, so
 * a run of ids of one step is kept as its first and last. All zeros is empty. */
typedef struct
{
  const TrcHost *host;
  TrcSortItems steps; /* an id, and a step's place among its host's */
} TrcLaunches;

/* Replaces the contents. The stage must have its steps. */
gboolean trc_launches_list (TrcLaunches *launches,
                            const TrcStage *stage,
                            const TrcHost *host,
                            GError **error);
void trc_launches_clear (TrcLaunches *launches);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcLaunches, trc_launches_clear)

/* Gives the step or TRC_NONE. `place` remembers the last answer, which is usually the next one too.
 */
guint32 trc_launches_find_step (const TrcLaunches *launches, guint64 id, gsize *place);
