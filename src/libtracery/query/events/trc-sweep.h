/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-lanes.h"
#include "trc-selection.h"

/* Walks the selected part of a track and finds each event's parent and self time. */

typedef struct
{
  gint64 end_ps;
  gint64 covered_ps;  /* how far its children have reached, within the range */
  gint64 duration_ps; /* within the range */
  gint64 self_ps;
  guint32 event;
  guint32 cookie; /* what the enter function gave */
} TrcOpenEvent;

typedef TRC_VEC (TrcOpenEvent) TrcOpenEvents;

/* `parent` is the parent's cookie, or 0. */
typedef guint32 (*TrcEnterFunc) (gpointer data, guint32 event, guint32 parent);
typedef void (*TrcLeaveFunc) (gpointer data, const TrcOpenEvent *event);

static inline gboolean
trc_sweep_can_hold (const TrcTrack *track, guint32 index)
{
  return !track->is_flat || trc_event_kind (track, index)->roles & TRC_KIND_HOLDS_KERNELS;
}

/* The open events form a stack although events may overlap in part: once a later
 * event outlasts one, it is the nearer parent of all that the earlier could still hold. */
G_ALWAYS_INLINE static inline gboolean
trc_sweep_event (const TrcSelection *selection,
                 const TrcTrack *track,
                 guint32 index,
                 TrcOpenEvents *open,
                 TrcEnterFunc enter,
                 TrcLeaveFunc leave,
                 gpointer data)
{
  gint64 end_ps = trc_event_end (track, index);
  gint64 from_ps = MAX (trc_event_start (track, index), selection->start_ps),
         to_ps = MIN (end_ps, selection->end_ps);
  TrcOpenEvent event = { end_ps, from_ps, to_ps - from_ps, to_ps - from_ps, index };
  gboolean nests = !trc_event_is_async (track, index);
  TrcOpenEvent *parent = NULL;

  while (nests && open->len > 0 && trc_vec_last (open).end_ps < end_ps)
    leave (data, &open->data[--open->len]);
  if (nests && open->len > 0)
    {
      parent = &trc_vec_last (open);
      parent->self_ps -= MAX (0, to_ps - MAX (from_ps, parent->covered_ps));
      parent->covered_ps = MAX (parent->covered_ps, to_ps);
    }
  if (enter != NULL)
    event.cookie = enter (data, index, parent != NULL ? parent->cookie : 0);

  /* Most events end before the next begins, and need not wait for children. */
  if (nests && trc_event_duration (track, index) > 0 && index + 1 < track->n_events &&
      trc_event_start (track, index + 1) <= end_ps && trc_sweep_can_hold (track, index))
    return trc_vec_push (open, event);
  leave (data, &event);
  return TRUE;
}

/* Visits every event in the range, selected or not, because all count as children.
 * It is inlined so that the functions are too. */
G_ALWAYS_INLINE static inline gboolean
trc_sweep (const TrcSelection *selection,
           const TrcSelected *selected,
           TrcEnterFunc enter,
           TrcLeaveFunc leave,
           gpointer data,
           GCancellable *cancellable,
           GError **error)
{
  const TrcSelection range = *selection;
  const TrcTrack track = *selected->track;
  guint32 first = trc_track_search (&track, range.start_ps);
  trc_autovec TrcOpenEvents open = { 0 };
  trc_autovec TrcIds alive = { 0 };

  if (selected->first < first && !trc_collect_alive (&track, first, range.start_ps, &alive))
    return trc_fail_memory (error);

  for (gsize i = 0; i < alive.len + (MAX (selected->end, first) - first); i++)
    {
      if (!trc_sweep_event (&range, &track,
                            i < alive.len ? alive.data[i] : first + (guint32) (i - alive.len),
                            &open, enter, leave, data))
        return trc_fail_memory (error);
      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
    }
  while (open.len > 0)
    leave (data, &open.data[--open.len]);
  return TRUE;
}
