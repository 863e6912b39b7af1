/* SPDX-License-Identifier: MIT */

/* The links between events. */

#include "trc-relations.h"

enum
{
  LINK_SOURCE_ID,
  LINK_TARGET_ID,
  LINK_KIND,
};

static const TrcRelationColumn link_columns[] = {
  [LINK_SOURCE_ID] = { .key = "source_id", .type = TRC_CELL_INTEGER },
  [LINK_TARGET_ID] = { .key = "target_id", .type = TRC_CELL_INTEGER },
  [LINK_KIND] = { .key = "kind", .type = TRC_CELL_TEXT },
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
      return trc_cell_integer ((gint64) trc_event_id (cursor->event));
    case LINK_TARGET_ID:
      return trc_cell_integer ((gint64) trc_event_id (link->partner));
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
