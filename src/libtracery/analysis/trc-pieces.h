/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-facts.h"
#include "store/trc-lanes.h"

/* Walks a track's ops, or all its events, and gives the pieces of time that are each one's own: its
 * span, less those of the others inside it. It is inlined so that the functions it calls are too.
 *
 * Times are those that figures go by: on the device's own clock, and up to an op's true end.
 * Nesting goes by the events, however long their ops last. */

typedef struct
{
  gint64 event_end_ps;
  gint64 end_ps;
  gint64 covered_ps; /* its time before this has been given out, or is another's */
  gint64 own_ps;
  guint32 event;
} TrcOpenSpan;

/* Both name the recorded event. A piece is never empty. */
typedef void (*TrcPieceFunc) (gpointer data, guint32 event, gint64 start_ps, gint64 end_ps);
typedef void (*TrcSpanDoneFunc) (gpointer data, guint32 event, gint64 own_ps);

typedef struct
{
  const TrcTrackFacts *facts;
  const TrcTrack *timed;
  const guint32 *ops; /* NULL to walk all events, which then end as recorded */
  gint64 from_ps;     /* pieces are clipped to these */
  gint64 to_ps;
  guint32 next;
  gsize late_place;
  TRC_VEC (TrcOpenSpan) open;
  gboolean out_of_memory;
} TrcPieces;

static inline TrcPieces
trc_pieces (const TrcTrackFacts *facts, gboolean only_ops)
{
  return (TrcPieces){
    .facts = facts,
    .timed = trc_track_facts_get_timed (facts),
    .ops = only_ops ? facts->ops : NULL,
    .from_ps = G_MININT64,
    .to_ps = G_MAXINT64,
  };
}

static inline void
trc_pieces_clear (TrcPieces *self)
{
  trc_vec_clear (&self->open);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcPieces, trc_pieces_clear)

G_ALWAYS_INLINE static inline void
trc_pieces_give (const TrcPieces *self,
                 TrcOpenSpan *span,
                 gint64 until_ps,
                 TrcPieceFunc piece,
                 gpointer data)
{
  gint64 end_ps = MIN (MIN (until_ps, span->end_ps), self->to_ps);

  if (end_ps <= span->covered_ps)
    return;

  if (piece != NULL)
    piece (data, span->event, span->covered_ps, end_ps);
  span->own_ps += end_ps - span->covered_ps;
  span->covered_ps = end_ps;
}

G_ALWAYS_INLINE static inline void
trc_pieces_close (const TrcPieces *self,
                  TrcOpenSpan *span,
                  TrcPieceFunc piece,
                  TrcSpanDoneFunc done,
                  gpointer data)
{
  trc_pieces_give (self, span, G_MAXINT64, piece, data);
  if (done != NULL)
    done (data, span->event, span->own_ps);
}

G_ALWAYS_INLINE static inline void
trc_pieces_visit (TrcPieces *self,
                  guint32 index,
                  TrcPieceFunc piece,
                  TrcSpanDoneFunc done,
                  gpointer data)
{
  TrcOpenSpan span = { .event = trc_track_facts_get_recorded (self->facts, index) };
  gint64 start_ps;

  if (self->ops != NULL && self->ops[span.event] == 0)
    return;

  start_ps = trc_event_start (self->timed, index);
  span.event_end_ps = trc_event_end (self->timed, index);
  span.end_ps = span.event_end_ps;
  span.covered_ps = MAX (start_ps, self->from_ps);
  if (self->ops != NULL)
    span.end_ps = trc_track_facts_get_end (self->facts, span.event, span.end_ps, &self->late_place);
  if (start_ps < self->from_ps && span.end_ps <= self->from_ps)
    return;

  if (self->facts->track->is_flat || trc_event_is_async (self->timed, index))
    {
      trc_pieces_close (self, &span, piece, done, data);
      return;
    }

  while (self->open.len > 0 && trc_vec_last (&self->open).event_end_ps < span.event_end_ps)
    trc_pieces_close (self, &self->open.data[--self->open.len], piece, done, data);

  if (self->open.len > 0)
    {
      TrcOpenSpan *parent = &trc_vec_last (&self->open);

      trc_pieces_give (self, parent, start_ps, piece, data);
      parent->covered_ps = MAX (parent->covered_ps, span.end_ps);
    }

  if (!trc_vec_push (&self->open, span))
    self->out_of_memory = TRUE;
}

/* Gives every piece that starts before a time, and perhaps some later ones. */
G_ALWAYS_INLINE static inline gboolean
trc_pieces_advance (TrcPieces *self,
                    gint64 until_ps,
                    TrcPieceFunc piece,
                    TrcSpanDoneFunc done,
                    gpointer data,
                    GCancellable *cancellable,
                    GError **error)
{
  guint32 end = trc_track_search (self->timed, until_ps);

  for (guint32 i = self->next; i < end; i++)
    {
      if (!trc_keep_going (cancellable, i, error))
        return FALSE;

      trc_pieces_visit (self, i, piece, done, data);
    }

  self->next = MAX (self->next, end);
  TRC_VEC_FOREACH (span, &self->open)
    trc_pieces_give (self, span, until_ps, piece, data);

  if (self->out_of_memory)
    return trc_fail_memory (error);

  return TRUE;
}

/* Walks what reaches into a range, from start to finish. */
G_ALWAYS_INLINE static inline gboolean
trc_pieces_walk (TrcPieces *self,
                 gint64 from_ps,
                 gint64 to_ps,
                 TrcPieceFunc piece,
                 TrcSpanDoneFunc done,
                 gpointer data,
                 GCancellable *cancellable,
                 GError **error)
{
  gint64 earliest_ps =
      self->ops != NULL ? trc_add (from_ps, -self->facts->longest_delay_ps) : from_ps;
  trc_autovec TrcIds alive = { 0 };

  self->from_ps = from_ps;
  self->to_ps = to_ps;
  self->next = trc_track_search (self->timed, earliest_ps);
  if (self->next > 0 && !trc_collect_alive (self->timed, self->next, earliest_ps, &alive))
    return trc_fail_memory (error);

  TRC_VEC_FOREACH (event, &alive)
    trc_pieces_visit (self, *event, piece, done, data);

  if (!trc_pieces_advance (self, to_ps, piece, done, data, cancellable, error))
    return FALSE;

  while (self->open.len > 0)
    trc_pieces_close (self, &self->open.data[--self->open.len], piece, done, data);

  return TRUE;
}
