/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-stages.h"

/* Each source of steps sets those of the host and the windows of its processors, or leaves both
 * empty. docs/analysis.md gives the rules. */

/* Markers are steps as the host saw them, by start. */
gboolean trc_markers_find_numbered (const TrcHostStage *host, TrcSteps *markers, GError **error);
gboolean trc_markers_find_calls (const TrcHostStage *host, TrcSteps *markers, GError **error);
gboolean trc_markers_find_named (const TrcHostStage *host, TrcSteps *markers, GError **error);

/* Also sets the leads, for which it may be called without markers. */
gboolean trc_steps_from_markers (TrcHostStage *host, const TrcSteps *markers, GError **error);

gboolean trc_steps_from_rows (TrcHostStage *host, GError **error);
gboolean trc_steps_from_runs (TrcHostStage *host, GError **error);
gboolean trc_steps_from_named_work (TrcHostStage *host, GError **error);

/* What they share. Those without an error give FALSE when memory runs out. */

TrcStep trc_step_for_event (TrcEventRef event, TrcStepOrigin origin);
void trc_steps_sort (TrcSteps *steps);

/* Drops the steps that lie within another. */
void trc_steps_keep_outermost (TrcSteps *steps);

/* Makes each last until the next starts, and the last one partial. */
void trc_steps_join (TrcSteps *steps);
void trc_steps_number (TrcSteps *steps);

gboolean
trc_activity_add_window (TrcActivity *activity, gsize step, gint64 start_ps, gint64 end_ps);

/* Gives a processor a window for each of some steps, which are its host's or as many. */
gboolean trc_activity_take_windows (TrcActivity *activity, const TrcSteps *steps);
