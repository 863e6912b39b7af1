/* SPDX-License-Identifier: MIT */

/* Goes down a lane's tree a level at a time, so that what the next level needs is on its way
 * from memory by then. Whatever is narrow enough bids for the pixel in which it starts. */

#include "trc-sampler.h"

#include "store/trc-lane-tree.h"
#include "store/trc-lanes.h"

/* A leaf or quartet this narrow shows its longest event throughout, which moves none by more
 * than can be seen. */
#define WHOLE_PIXELS 2
/* With longer ticks, a quartet's place is too vague to draw. */
#define MAX_TICK_PIXELS 0.25
#define FETCH_AHEAD ((gsize) 8)

typedef struct
{
  guint64 rank; /* the weight, and the position's complement to settle ties; 0 for no bid */
  guint32 kind;
  int end;
} Bid;

/* Numbers of nodes or quartets that are too wide to show whole. */
typedef struct
{
  guint32 *data;
  gsize len;
} Wide;

/* The loops take it by value, so that their stores do not make them read it again. */
typedef struct
{
  const TrcTrack *track;
  const guint32 *events;
  const TrcNode *copies; /* of the events, or NULL */
  gsize n_events;
  TrcSampling view;
  double pixels_per_ps;
  Bid *bids; /* by pixel */
} Walk;

static inline gboolean
is_outside (const Walk *walk, gint64 start_ps, gint64 end_ps)
{
  return end_ps < walk->view.start_ps || start_ps > walk->view.end_ps;
}

static inline int
to_pixel (const Walk *walk, gint64 time_ps)
{
  return (int) ((double) (CLAMP (time_ps, walk->view.start_ps, walk->view.end_ps) -
                          walk->view.start_ps) *
                walk->pixels_per_ps);
}

/* Has no branch, as which bid wins cannot be foreseen. */
static inline void
bid (const Walk *walk, int start, int end, gsize position, guint32 kind, guint32 weight)
{
  Bid *best = &walk->bids[MIN (start, walk->view.width - 1)];
  guint64 rank = trc_pair (weight, ~(guint32) position);

  best->kind ^= (best->kind ^ kind) & -(guint32) (rank > best->rank);
  best->rank = MAX (best->rank, rank);
  best->end = MAX (best->end, end);
}

static void
bid_for_hit (const Walk *walk, int start, int end, gsize position, guint32 weight)
{
  bid (walk, start, end, position, trc_event_kind_id (walk->track, walk->events[position]),
       weight | TRC_WEIGHT_HIT);
}

static inline gboolean
is_hit (const Walk *walk, gsize position)
{
  return G_UNLIKELY (walk->view.hits != NULL) &&
         trc_track_hits_has (walk->view.hits, walk->events[position]);
}

static inline void
bid_for_node (const Walk *walk, guint32 number)
{
  const TrcNode *node = &walk->track->nodes[number];
  const TrcTrackHits *hits = walk->view.hits;
  int start = to_pixel (walk, node->start_ps), end = to_pixel (walk, node->end_ps) + 1;

  if (G_UNLIKELY (hits != NULL) && hits->count > 0 && hits->in_node[number] != TRC_NONE)
    bid_for_hit (walk, start, end, hits->in_node[number], node->weight);
  else
    bid (walk, start, end, node->longest, node->kind, node->weight);
}

/* `left` is where its leaf starts, and `tick` is in pixels too. */
static inline void
bid_for_quartet (const Walk *walk, TrcQuartet quartet, gsize first, double left, double tick)
{
  int start = (int) (left + tick * (int) quartet.start),
      end = (int) (left + tick * (int) quartet.end) + 1;

  bid (walk, start, end, first + quartet.longest, quartet.kind, quartet.weight);
  if (G_LIKELY (walk->view.hits == NULL))
    return;
  for (gsize position = first; position < MIN (first + TRC_QUARTET_SIZE, walk->n_events);
       position++)
    if (is_hit (walk, position))
      bid_for_hit (walk, start, end, position, quartet.weight);
}

/* `level` is where the level's nodes begin and end in the track. */
static void
visit_nodes (Walk walk, const guint32 *level, int whole_pixels, Wide parents, Wide *wide)
{
  const TrcNode *nodes = walk.track->nodes + level[0];
  gint64 whole_ps =
      trc_multiply ((walk.view.end_ps - walk.view.start_ps) / walk.view.width, whole_pixels);
  gsize count = 0;

  for (gsize i = 0; i < parents.len; i++)
    {
      guint32 first = parents.data[i] * TRC_FAN_OUT,
              last = MIN (first + TRC_FAN_OUT, level[1] - level[0]) - 1;
      const TrcNode *ahead =
          nodes + (gsize) parents.data[MIN (i + FETCH_AHEAD, parents.len - 1)] * TRC_FAN_OUT;

      for (gsize offset = 0; offset <= TRC_FAN_OUT * sizeof *nodes; offset += TRC_CACHE_LINE)
        __builtin_prefetch ((const char *) ahead + offset);
      for (guint32 number = first; number <= last; number++)
        {
          const TrcNode *node = &nodes[number];

          if (G_UNLIKELY (is_outside (&walk, node->start_ps, node->end_ps)))
            continue;
          if (node->end_ps - node->start_ps > whole_ps)
            wide->data[count++] = number;
          else
            bid_for_node (&walk, level[0] + number);
        }
    }
  wide->len = count;
}

static void
visit_quartets (Walk walk, const TrcLane *lane, Wide leaves, Wide *wide)
{
  const TrcQuartet *quartets = walk.track->quartets + lane->first_quartet;
  gsize count = 0;

  for (gsize i = 0; i < leaves.len; i++)
    {
      const TrcNode *leaf = &walk.track->nodes[lane->first_node + leaves.data[i]];
      const TrcQuartet *ahead =
          quartets + (gsize) leaves.data[MIN (i + FETCH_AHEAD, leaves.len - 1)] * TRC_LEAF_QUARTETS;
      guint32 first = leaves.data[i] * TRC_LEAF_QUARTETS,
              last = MIN (first + TRC_LEAF_QUARTETS - 1, (lane->n_events - 1) / TRC_QUARTET_SIZE);
      double left = (double) (leaf->start_ps - walk.view.start_ps) * walk.pixels_per_ps;
      double tick =
          (double) (G_GINT64_CONSTANT (1) << trc_leaf_get_tick_shift (leaf)) * walk.pixels_per_ps;
      gboolean can_sketch = tick <= MAX_TICK_PIXELS && leaf->start_ps >= walk.view.start_ps &&
                            leaf->end_ps <= walk.view.end_ps;
      int whole_ticks = can_sketch ? (int) (WHOLE_PIXELS / tick) : 0;

      __builtin_prefetch (ahead);
      __builtin_prefetch (ahead + TRC_LEAF_QUARTETS - 1);
      for (guint32 number = first; number <= last; number++)
        if (quartets[number].end - quartets[number].start >= whole_ticks)
          wide->data[count++] = number;
        else
          bid_for_quartet (&walk, quartets[number], (gsize) number * TRC_QUARTET_SIZE, left, tick);
    }
  wide->len = count;
}

static inline void
fetch_events (const Walk *walk, gsize first)
{
  for (gsize i = first; i < MIN (first + TRC_QUARTET_SIZE, walk->n_events); i++)
    trc_event_prefetch (walk->track, walk->events[i]);
}

G_ALWAYS_INLINE static inline void
visit_event (const Walk *walk, gsize position)
{
  TrcNode event = walk->copies != NULL ? walk->copies[position]
                                       : trc_node_for_event (walk->track, walk->events, position);
  int start = to_pixel (walk, event.start_ps), end = to_pixel (walk, event.end_ps);
  guint32 weight = event.weight | (is_hit (walk, position) ? TRC_WEIGHT_HIT : 0);

  if (G_UNLIKELY (is_outside (walk, event.start_ps, event.end_ps)))
    return;

  /* It may lose its first pixel, but not those that follow. */
  bid (walk, start, start + 1, position, event.kind, weight);
  if (end > start + 1)
    bid (walk, start + 1, end, position, event.kind, weight);
}

static void
visit_events (Walk walk, Wide quartets)
{
  for (gsize i = 0; i < quartets.len; i++)
    {
      gsize first = (gsize) quartets.data[i] * TRC_QUARTET_SIZE;

      if (walk.copies == NULL && i + 2 * FETCH_AHEAD < quartets.len)
        __builtin_prefetch (
            &walk.events[(gsize) quartets.data[i + 2 * FETCH_AHEAD] * TRC_QUARTET_SIZE]);
      if (walk.copies == NULL && i + FETCH_AHEAD < quartets.len)
        fetch_events (&walk, (gsize) quartets.data[i + FETCH_AHEAD] * TRC_QUARTET_SIZE);
      for (gsize position = first; position < MIN (first + TRC_QUARTET_SIZE, walk.n_events);
           position++)
        visit_event (&walk, position);
    }
}

static gsize
award_pixels (const Bid *bids, int width, TrcPiece *pieces)
{
  TrcPiece *next = pieces;

  for (int x = 0; x < width; x++)
    {
      guint32 position = ~(guint32) bids[x].rank;
      int end = MIN (bids[x].end, width);

      if (bids[x].rank == 0)
        continue;
      if (next > pieces && next[-1].position == position)
        next[-1].end = end;
      else
        {
          if (next > pieces)
            next[-1].end = MIN (next[-1].end, x);
          *next++ = (TrcPiece){ x, end, position, bids[x].kind, (guint32) (bids[x].rank >> 32) };
        }
    }
  return (gsize) (next - pieces);
}

gsize
trc_sample_lane (const TrcTrack *track, guint32 lane, const TrcSampling *sampling, TrcPiece *pieces)
{
  /* Wide nodes do not overlap, so there is at most one for each pixel and each edge. */
  gsize room = ((gsize) sampling->width + 2) * TRC_LEAF_QUARTETS;
  guint32 first_copy = track->lanes[lane].first_copy;
  g_autofree guint32 *numbers = g_new (guint32, 2 * room);
  g_autofree Bid *bids = g_new0 (Bid, (gsize) sampling->width);
  Walk walk = {
    .track = track,
    .events = trc_lane_events (track, lane),
    .copies = first_copy != TRC_NONE ? track->copies + first_copy : NULL,
    .n_events = track->lanes[lane].n_events,
    .view = *sampling,
    .pixels_per_ps = sampling->width / (double) (sampling->end_ps - sampling->start_ps),
    .bids = bids,
  };
  TrcLevels levels = trc_lane_levels (&track->lanes[lane]);
  Wide wide[2] = { { numbers }, { numbers + room } };

  if (levels.n_levels == 0)
    {
      for (gsize position = 0; position < walk.n_events; position++)
        visit_event (&walk, position);
      return award_pixels (bids, sampling->width, pieces);
    }

  wide[levels.n_levels % 2].data[wide[levels.n_levels % 2].len++] = 0;
  for (guint level = levels.n_levels; level-- > 0;)
    visit_nodes (walk, &levels.first[level], level > 0 ? 1 : WHOLE_PIXELS, wide[(level + 1) % 2],
                 &wide[level % 2]);
  visit_quartets (walk, &track->lanes[lane], wide[0], &wide[1]);
  visit_events (walk, wide[1]);
  return award_pixels (bids, sampling->width, pieces);
}
