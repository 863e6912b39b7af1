/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-analysis.h"

/* What took longer in a step than in its median step, by name. */
typedef struct
{
  const char *name;
  gint64 before_ps; /* on the track where it grew most */
  gint64 after_ps;
  gint64 sum_growth_ps; /* over all tracks */
  gboolean is_known;
  gboolean is_work; /* an op that waits for no other device */
  gboolean is_compilation;
  gboolean is_plumbing;

  gint64 track_ps[2]; /* while a track is measured */
  gboolean is_on_track;
} TrcGrowth;

/* All zeros is empty. */
typedef struct
{
  TrcIndex names;
  TRC_VEC (TrcGrowth) list;
  TrcIds on_track;
} TrcCauses;

gboolean trc_causes_find (TrcCauses *causes,
                          const TrcAnalysis *analysis,
                          gsize step,
                          GCancellable *cancellable,
                          GError **error);
void trc_causes_clear (TrcCauses *causes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcCauses, trc_causes_clear)

/* The one to blame, or NULL if nothing grew. */
const TrcGrowth *trc_causes_choose (const TrcCauses *causes, const TrcStep *step);

static inline gint64
trc_growth_get (const TrcGrowth *growth)
{
  return growth->after_ps - growth->before_ps;
}

/* What a host was doing for a stretch of its time. The result has no track if nothing covers half
 * of it. */
gboolean trc_host_find_doing (const TrcAnalysis *analysis,
                              const TrcHost *host,
                              gint64 start_ps,
                              gint64 end_ps,
                              TrcEventRef *cause,
                              GError **error);
gboolean trc_gap_find_cause (const TrcAnalysis *analysis,
                             const TrcGap *gap,
                             TrcEventRef *cause,
                             GError **error);
