/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-facts.h"

/* Goes through the ops of a track in the order in which they were recorded. */
typedef struct
{
  const TrcFacts *facts;
  const TrcTrackFacts *own;
  guint32 *timed; /* by recorded event, where it is on the device's own clock; or NULL */
  guint32 next;
  gsize late_place;

  guint32 event;
  guint32 op;
  gint64 start_ps; /* as figures have them */
  gint64 end_ps;
} TrcOpCursor;

gboolean trc_op_cursor_init (TrcOpCursor *self,
                             const TrcFacts *facts,
                             const TrcTrack *track,
                             GError **error);
void trc_op_cursor_clear (TrcOpCursor *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcOpCursor, trc_op_cursor_clear)

/* Goes to an op after the last one. */
static inline void
trc_op_cursor_move (TrcOpCursor *self, guint32 event)
{
  const TrcTrack *timed = trc_track_facts_get_timed (self->own);
  guint32 index = self->timed != NULL ? self->timed[event] : event;

  self->event = event;
  self->next = event + 1;
  self->op = self->own->ops[event];
  self->start_ps = trc_event_start (timed, index);
  self->end_ps =
      trc_track_facts_get_end (self->own, event, trc_event_end (timed, index), &self->late_place);
}

static inline gboolean
trc_op_cursor_next (TrcOpCursor *self)
{
  const guint32 *ops = self->own->ops;
  guint32 n_events = ops != NULL ? self->own->track->n_events : 0;

  for (guint32 event = self->next; event < n_events; event++)
    if (ops[event] != 0)
      {
        trc_op_cursor_move (self, event);
        return TRUE;
      }

  return FALSE;
}

/* The op's duration, or 0 for a loop or call whose time is that of the ops inside it. */
static inline gint64
trc_op_cursor_get_work (const TrcOpCursor *self)
{
  const TrcTrack *track = self->own->track;

  if (self->facts->ops.data[self->op].is_wrapper && !track->is_flat &&
      self->next < track->n_events &&
      trc_event_start (track, self->next) < trc_event_end (track, self->event))
    return 0;

  return self->end_ps - self->start_ps;
}
