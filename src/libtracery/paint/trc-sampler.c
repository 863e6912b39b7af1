/* SPDX-License-Identifier: MIT */

#include "trc-sampler.h"

#include "store/trc-lanes.h"

#define BATCH_SIZE 16
/* A leaf this narrow shows its longest event throughout. That halves the events
 * that the densest frame reads, and moves none by more than can be seen. */
#define LEAF_PIXELS 2

/* A node that is shown as one piece, or a leaf whose events are looked at. */
typedef struct
{
  guint32 number; /* of the node in its track, or of the leaf in its lane */
  gboolean is_whole;
} Stop;

typedef struct
{
  const TrcTrack *track;
  const guint32 *events;
  gsize n_events;
  TrcLevels levels;
  TrcSampling sampling;
  gint64 pixel_ps, leaf_ps;
  double pixels_per_ps, ps_per_pixel;
  TrcPiece *pieces;
  TrcPiece *next;

  /* A dense frame is bound by cache misses, so stops wait here to be fetched together. */
  Stop batch[BATCH_SIZE];
  guint n_stops;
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

static inline void
place (Walk *walk, int start, int end, guint32 event, guint64 weight)
{
  TrcPiece *piece = claim (walk, start, end, weight);

  if (piece != NULL)
    {
      piece->event = event;
      piece->kind = TRC_NONE;
    }
}

G_ALWAYS_INLINE static inline guint64
weigh (const gint64 *durations, const TrcTrackHits *hits, guint32 event)
{
  return (guint64) durations[event] |
         (hits != NULL && trc_track_hits_has (hits, event) ? TRC_WEIGHT_HIT : 0);
}

/* Takes the events that start in one pixel together; only the last of them can reach beyond it. */
G_ALWAYS_INLINE static inline void
visit_events (Walk *walk, gsize first, const TrcTrackHits *hits)
{
  const gint64 *starts = walk->track->start_ps, *durations = walk->track->duration_ps;
  const guint32 *event = walk->events + first;
  const guint32 *end = walk->events + MIN (first + TRC_LEAF_SIZE, walk->n_events);

  while (event < end && trc_track_end (walk->track, *event) < walk->sampling.start_ps)
    event++;

  while (event < end && starts[*event] <= walk->sampling.end_ps)
    {
      int pixel = to_pixel (walk, starts[*event]), last_pixel;
      gint64 limit_ps = walk->sampling.start_ps +
                        (gint64) (MIN (pixel + 1, walk->sampling.width) * walk->ps_per_pixel);
      guint32 heaviest = *event;
      guint64 most = weigh (durations, hits, heaviest);

      for (event++; event < end && starts[*event] < limit_ps; event++)
        {
          guint64 weight = weigh (durations, hits, *event);

          heaviest ^= (heaviest ^ *event) & -(guint32) (weight > most);
          most = MAX (most, weight);
        }

      last_pixel = to_pixel (walk, trc_track_end (walk->track, event[-1]));
      if (G_UNLIKELY (last_pixel > pixel + 1 && heaviest != event[-1]))
        {
          place (walk, pixel, pixel, heaviest, most);
          heaviest = event[-1];
          most = weigh (durations, hits, heaviest);
        }
      place (walk, pixel, last_pixel, heaviest, most);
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

static void
fetch_events (const Walk *walk, gsize first)
{
  for (gsize i = first; i < MIN (first + TRC_LEAF_SIZE, walk->n_events); i++)
    {
      __builtin_prefetch (&walk->track->start_ps[walk->events[i]]);
      __builtin_prefetch (&walk->track->duration_ps[walk->events[i]]);
    }
}

static void
visit_batch (Walk *walk)
{
  const Stop *end = walk->batch + walk->n_stops;

  for (const Stop *stop = walk->batch; stop < end; stop++)
    if (!stop->is_whole)
      fetch_events (walk, (gsize) stop->number * TRC_LEAF_SIZE);
  for (const Stop *stop = walk->batch; stop < end; stop++)
    if (stop->is_whole)
      visit_whole (walk, stop->number);
    else if (walk->sampling.hits == NULL)
      visit_events (walk, (gsize) stop->number * TRC_LEAF_SIZE, NULL);
    else
      visit_events (walk, (gsize) stop->number * TRC_LEAF_SIZE, walk->sampling.hits);
  walk->n_stops = 0;
}

static inline void
add_stop (Walk *walk, guint32 number, gboolean is_whole)
{
  if (walk->n_stops == BATCH_SIZE)
    visit_batch (walk);
  if (!is_whole)
    __builtin_prefetch (&walk->events[(gsize) number * TRC_LEAF_SIZE]);
  walk->batch[walk->n_stops++] = (Stop){ number, is_whole };
}

/* Goes down only while a node is wider than a pixel. The depth is below TRC_MAX_LEVELS. */
static void /* NOLINTNEXTLINE(misc-no-recursion) */
visit_nodes (Walk *walk, guint level, guint32 first)
{
  guint32 base = walk->levels.first[level];

  for (guint32 i = first; i < MIN (first + TRC_FAN_OUT, walk->levels.first[level + 1] - base); i++)
    {
      const TrcNode *node = &walk->track->nodes[base + i];

      if (is_outside (walk, node->start_ps, node->end_ps))
        continue;
      if (node->end_ps - node->start_ps <= (level > 0 ? walk->pixel_ps : walk->leaf_ps))
        add_stop (walk, base + i, TRUE);
      else if (level > 0)
        visit_nodes (walk, level - 1, i * TRC_FAN_OUT);
      else
        add_stop (walk, i, FALSE);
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
    .leaf_ps = trc_multiply (span_ps / sampling->width, LEAF_PIXELS),
    .pixels_per_ps = sampling->width / (double) span_ps,
    .ps_per_pixel = (double) span_ps / sampling->width,
    .pieces = pieces,
    .next = pieces,
  };

  if (walk.levels.n_levels > 0)
    visit_nodes (&walk, walk.levels.n_levels - 1, 0);
  else
    add_stop (&walk, 0, FALSE);
  visit_batch (&walk);

  /* Only now, so that the events that lost their pixel cost no further cache miss. */
  for (TrcPiece *piece = pieces; piece < walk.next; piece++)
    if (piece->kind == TRC_NONE)
      piece->kind = trc_tag_kind (track->tags[piece->event]);
  return (gsize) (walk.next - pieces);
}
