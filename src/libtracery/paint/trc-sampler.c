/* SPDX-License-Identifier: MIT */

#include "trc-sampler.h"

#include "store/trc-lanes.h"

typedef struct
{
  const TrcTrack *track;
  const guint32 *events;
  gsize n_events;
  TrcLevels levels;
  TrcSampling sampling;
  gint64 pixel_ps;
  double pixels_per_ps;
  TrcPiece *pieces;
  TrcPiece *next;
} Walk;

static inline int
to_pixel (const Walk *walk, gint64 time_ps)
{
  return (int) ((double) (CLAMP (time_ps, walk->sampling.start_ps, walk->sampling.end_ps) -
                          walk->sampling.start_ps) *
                walk->pixels_per_ps);
}

static inline gboolean
is_outside (const Walk *walk, gint64 start_ps, gint64 end_ps)
{
  return end_ps < walk->sampling.start_ps || start_ps > walk->sampling.end_ps;
}

/* Pieces come in time order, so a new one can only share its first pixel, and
 * only with the last. Gives NULL if it is hidden; else the caller names its event. */
static inline TrcPiece *
claim (Walk *walk, int start, int end, guint64 weight)
{
  start = MIN (start, walk->sampling.width - 1);
  end = CLAMP (end, start + 1, walk->sampling.width);

  if (walk->next > walk->pieces && walk->next[-1].end > start)
    {
      TrcPiece *last = walk->next - 1;

      if (weight <= last->weight)
        start = last->end;
      else if ((last->end = start) == last->start)
        walk->next--;
      if (start >= end)
        return NULL;
    }
  walk->next->start = start;
  walk->next->end = end;
  walk->next->weight = weight;
  return walk->next++;
}

static void
visit_events (Walk *walk, gsize first)
{
  const TrcTrack *track = walk->track;

  for (gsize i = first; i < MIN (first + TRC_LEAF_SIZE, walk->n_events); i++)
    {
      guint32 event = walk->events[i];
      gint64 start_ps = track->start_ps[event], duration_ps = track->duration_ps[event];
      gboolean is_hit =
          walk->sampling.hits != NULL && trc_track_hits_has (walk->sampling.hits, event);
      TrcPiece *piece;

      if (is_outside (walk, start_ps, start_ps + duration_ps))
        continue;
      piece = claim (walk, to_pixel (walk, start_ps), to_pixel (walk, start_ps + duration_ps),
                     (guint64) duration_ps | (is_hit ? TRC_WEIGHT_HIT : 0));
      if (piece != NULL)
        {
          piece->event = event;
          piece->kind = TRC_NONE;
        }
    }
}

static void
visit_whole (Walk *walk, guint32 number)
{
  const TrcNode *node = &walk->track->nodes[number];
  const TrcTrackHits *hits = walk->sampling.hits;
  guint32 hit = hits != NULL && hits->count > 0 ? hits->in_node[number] : TRC_NONE;
  TrcPiece *piece = claim (walk, to_pixel (walk, node->start_ps), to_pixel (walk, node->end_ps) + 1,
                           (guint64) node->longest_ps | (hit != TRC_NONE ? TRC_WEIGHT_HIT : 0));

  if (piece != NULL)
    {
      piece->event = hit != TRC_NONE ? hit : node->longest;
      piece->kind = hit != TRC_NONE ? TRC_NONE : node->kind;
    }
}

/* Goes down only while a node is wider than a pixel. The depth is below TRC_MAX_LEVELS. */
static void
visit_nodes (Walk *walk, guint level, guint32 first)
{ // NOLINT(misc-no-recursion)
  guint32 base = walk->levels.first[level];

  for (guint32 i = first; i < MIN (first + TRC_FAN_OUT, walk->levels.first[level + 1] - base); i++)
    {
      const TrcNode *node = &walk->track->nodes[base + i];

      if (is_outside (walk, node->start_ps, node->end_ps))
        continue;
      if (node->end_ps - node->start_ps <= walk->pixel_ps)
        visit_whole (walk, base + i);
      else if (level > 0)
        visit_nodes (walk, level - 1, i * TRC_FAN_OUT);
      else
        visit_events (walk, (gsize) i * TRC_LEAF_SIZE);
    }
}

gsize
trc_sample_lane (const TrcTrack *track, guint32 lane, const TrcSampling *sampling, TrcPiece *pieces)
{
  gint64 span_ps = sampling->end_ps - sampling->start_ps;
  Walk walk = {
    .track = track,
    .events = trc_lane_events (track, lane),
    .n_events = track->lanes[lane].n_events,
    .levels = trc_lane_levels (&track->lanes[lane]),
    .sampling = *sampling,
    .pixel_ps = span_ps / sampling->width,
    .pixels_per_ps = sampling->width / (double) span_ps,
    .pieces = pieces,
    .next = pieces,
  };

  if (walk.levels.n_levels > 0)
    visit_nodes (&walk, walk.levels.n_levels - 1, 0);
  else
    visit_events (&walk, 0);

  /* Only now, so that the events that lost their pixel cost no further cache miss. */
  for (TrcPiece *piece = pieces; piece < walk.next; piece++)
    if (piece->kind == TRC_NONE)
      piece->kind = trc_tag_kind (track->tags[piece->event]);
  return (gsize) (walk.next - pieces);
}
