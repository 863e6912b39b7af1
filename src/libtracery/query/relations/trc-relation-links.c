/* SPDX-License-Identifier: MIT */

/* The links between events. */

#include "trc-relations.h"

enum
{
  LINK_SOURCE_ID,
  LINK_TARGET_ID,
  LINK_KIND,
  LINK_PARTNER_ID,
  LINK_DIRECTION,
};

static const TrcRelationColumn link_columns[] = {
  [LINK_SOURCE_ID] = { .key = "source_id", .type = TRC_CELL_INTEGER },
  [LINK_TARGET_ID] = { .key = "target_id", .type = TRC_CELL_INTEGER },
  [LINK_KIND] = { .key = "kind", .type = TRC_CELL_TEXT },
  [LINK_PARTNER_ID] = { .key = "event_id",
                        .type = TRC_CELL_INTEGER,
                        .unit = TRC_UNIT_PLAIN,
                        .in_sql = TRC_SQL_NEVER },
  [LINK_DIRECTION] = { .key = "direction", .type = TRC_CELL_TEXT, .in_sql = TRC_SQL_NEVER },
};

static gint64
count_links (TrcCursor *cursor)
{
  TrcQuery *query = cursor->query;

  cursor->links.len = 0;
  if (!trc_links_find_outgoing (query->model, cursor->event, &cursor->links, query->cancellable,
                                &query->error))
    return -1;

  return (gint64) cursor->links.len;
}

static TrcCell
get_link (TrcCursor *cursor, guint column)
{
  const TrcLink *link = &cursor->links.data[cursor->row];

  switch (column)
    {
    case LINK_SOURCE_ID:
      return trc_cell_integer (
          (gint64) trc_event_id (link->is_outgoing ? cursor->event : link->partner));
    case LINK_TARGET_ID:
      return trc_cell_integer (
          (gint64) trc_event_id (link->is_outgoing ? link->partner : cursor->event));
    case LINK_PARTNER_ID:
      return trc_cell_integer ((gint64) trc_event_id (link->partner));
    case LINK_DIRECTION:
      return trc_cell_text (link->is_outgoing ? "out" : "in");
    case LINK_KIND:
      return trc_cell_text (trc_link_kind_get_name (link->kind));
    default:
      g_return_val_if_reached (trc_cell_null ());
    }
}

const TrcRelation trc_links_relation = {
  .name = "links",
  TRC_RELATION_COLUMNS (link_columns),
  .has_group_ids = TRUE,
  .count_rows = count_links,
  .get = get_link,
};

TrcTable *
trc_links_list (const TrcModel *model, TrcEventRef event, GCancellable *cancellable, GError **error)
{
  TrcListing listing;
  g_auto (TrcCursor) link = { .relation = &trc_links_relation,
                              .query = &listing.query,
                              .event = event };
  g_auto (TrcCursor) partner = { .relation = &trc_events_relation, .query = &listing.query };

  if (event.track != NULL && !trc_links_find (model, event, &link.links, cancellable, error))
    return NULL;

  trc_listing_init (&listing, model, cancellable);
  trc_listing_add_column (&listing, &partner, TRC_EVENTS_NAME, TRUE);
  trc_listing_add_column (&listing, &partner, TRC_EVENTS_HOST, model->store->hosts->len > 1);
  trc_listing_add_column (&listing, &partner, TRC_EVENTS_DEVICE, TRUE);
  trc_listing_add_column (&listing, &partner, TRC_EVENTS_TRACK, TRUE);
  trc_listing_add_column (&listing, &partner, TRC_EVENTS_START, TRUE);
  trc_listing_add_column (&listing, &partner, TRC_EVENTS_DURATION, TRUE);
  trc_listing_add_column (&listing, &link, LINK_PARTNER_ID, FALSE);
  trc_listing_add_column (&listing, &link, LINK_KIND, FALSE);
  trc_listing_add_column (&listing, &link, LINK_DIRECTION, FALSE);

  for (; link.row < (gint64) link.links.len; link.row++)
    {
      partner.event = link.links.data[link.row].partner;
      if (!trc_listing_add_row (&listing))
        break;
    }
  return trc_listing_finish (&listing, error);
}
