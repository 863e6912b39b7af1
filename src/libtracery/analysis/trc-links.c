/* SPDX-License-Identifier: MIT */

#include "trc-links.h"

#include "base/trc-search.h"
#include "trc-link-index.h"

typedef struct
{
  const TrcModel *model;
  const TrcFacts *facts;
  TrcEventRef event;
  TrcLinks *links;
  gboolean only_outgoing;
  GCancellable *cancellable;
} Search;

static gboolean
add_link (Search *search,
          TrcEventRef partner,
          const TrcLinkEnd *end,
          gboolean is_outgoing,
          GError **error)
{
  TrcLink link = { .partner = partner, .kind = end->kind, .is_outgoing = is_outgoing };

  if (trc_event_id (partner) == trc_event_id (search->event))
    return TRUE;
  if (!trc_vec_push (search->links, link))
    return trc_fail_memory (error);

  return TRUE;
}

static gboolean
find_partners (Search *search,
               const TrcLinkEnd *end,
               TrcLinkSide sides,
               TrcLinked *partners,
               GError **error)
{
  const TrcHost *host = search->event.track->device->host;
  const TrcLinkIndex *index =
      trc_model_get_link_index (search->model, host, end->kind, sides, search->cancellable, error);
  gsize place = 0;

  if (index == NULL)
    return FALSE;

  *partners = trc_link_index_find (index, end->key, &place);
  return TRUE;
}

static gboolean
flows (const TrcFacts *facts, TrcEventRef event, guint64 key, TrcLinkSide side)
{
  TrcLinkCursor cursor =
      trc_link_cursor_near (&facts->tracks[event.track->number].links, event.index);

  while (trc_link_cursor_next (&cursor) && cursor.end.event <= event.index)
    if (cursor.end.event == event.index && cursor.end.kind == TRC_LINK_FLOW &&
        cursor.end.key == key && cursor.end.sides & side)
      return TRUE;

  return FALSE;
}

static gboolean
is_before (TrcLinked chain, gsize position, TrcEventRef event)
{
  gint64 start_ps = trc_event_start (event.track, event.index);

  if (trc_linked_start (chain, position) != start_ps)
    return trc_linked_start (chain, position) < start_ps;

  return trc_event_id (trc_linked_get (chain, position)) < trc_event_id (event);
}

/* A flow links each event with its neighbours in time. */
static gboolean
follow_flow (Search *search, const TrcLinkEnd *end, GError **error)
{
  TrcLinked chain;
  gsize own;

  if (!find_partners (search, end, TRC_LINK_EITHER, &chain, error))
    return FALSE;

  own = TRC_LOWER_BOUND (i, 0, chain.count, is_before (chain, i, search->event));
  if (own > 0 && end->sides & TRC_LINK_ARRIVES && !search->only_outgoing)
    {
      TrcEventRef before = trc_linked_get (chain, own - 1);

      if (flows (search->facts, before, end->key, TRC_LINK_LEAVES) &&
          !add_link (search, before, end, FALSE, error))
        return FALSE;
    }

  if (own + 1 < chain.count && end->sides & TRC_LINK_LEAVES)
    {
      TrcEventRef after = trc_linked_get (chain, own + 1);

      if (flows (search->facts, after, end->key, TRC_LINK_ARRIVES))
        return add_link (search, after, end, TRUE, error);
    }

  return TRUE;
}

static gboolean
follow (Search *search, const TrcLinkEnd *end, GError **error)
{
  gboolean leaves = (end->sides & TRC_LINK_LEAVES) != 0;
  gsize limit = search->only_outgoing ? G_MAXSIZE : TRC_MAX_PARTNERS;
  TrcLinked partners;

  if (end->kind == TRC_LINK_RUN || (search->only_outgoing && !leaves))
    return TRUE;
  if (end->kind == TRC_LINK_FLOW)
    return follow_flow (search, end, error);

  if (!find_partners (search, end, leaves ? TRC_LINK_ARRIVES : TRC_LINK_LEAVES, &partners, error))
    return FALSE;

  for (gsize i = 0; i < MIN (partners.count, limit); i++)
    if (!add_link (search, trc_linked_get (partners, i), end, leaves, error))
      return FALSE;

  return TRUE;
}

static gboolean
follow_all (Search *search, GError **error)
{
  TrcEventRef event = search->event;
  TrcLinkCursor cursor;

  search->facts = trc_model_get_facts (search->model, search->cancellable, error);
  if (search->facts == NULL)
    return FALSE;

  cursor = trc_link_cursor_near (&search->facts->tracks[event.track->number].links, event.index);
  while (trc_link_cursor_next (&cursor) && cursor.end.event <= event.index)
    if (cursor.end.event == event.index && !follow (search, &cursor.end, error))
      return FALSE;

  return TRUE;
}

gboolean
trc_links_find (const TrcModel *model,
                TrcEventRef event,
                TrcLinks *links,
                GCancellable *cancellable,
                GError **error)
{
  Search search = {
    .model = model,
    .event = trc_model_find_origin (model, event),
    .links = links,
    .cancellable = cancellable,
  };

  /* A thread pool's region stands for the instant that starts it. Other derived spans have no
   * links. */
  if (trc_model_is_derived (model, event.track) && event.track->row != TRC_ROW_REGIONS)
    return TRUE;

  return follow_all (&search, error);
}

gboolean
trc_links_find_outgoing (const TrcModel *model,
                         TrcEventRef event,
                         TrcLinks *links,
                         GCancellable *cancellable,
                         GError **error)
{
  Search search = {
    .model = model,
    .event = event,
    .links = links,
    .only_outgoing = TRUE,
    .cancellable = cancellable,
  };

  return follow_all (&search, error);
}
