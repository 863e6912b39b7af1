/* SPDX-License-Identifier: MIT */

#include "trc-relation.h"

#include "analysis/trc-analysis.h"

#include <glib/gi18n-lib.h>

const TrcModel *
trc_query_get_analysed (TrcQuery *query)
{
  if (query->model->analysis != NULL)
    return query->model;

  if (query->analysed == NULL)
    query->analysed = trc_analyse (query->model, query->cancellable, &query->error);
  return query->analysed;
}

void
trc_query_clear (TrcQuery *query)
{
  g_clear_pointer (&query->analysed, trc_model_unref);
  g_clear_pointer (&query->step_causes, g_free);
  g_clear_error (&query->error);
}

void
trc_cursor_clear (TrcCursor *cursor)
{
  trc_reader_clear (&cursor->reader);
  trc_vec_clear (&cursor->links);
  g_clear_pointer (&cursor->text, g_free);
}

TrcCell
trc_cursor_take_text (TrcCursor *cursor, char *text)
{
  g_free (cursor->text);
  cursor->text = text;
  return trc_cell_text (text);
}

void
trc_listing_init (TrcListing *self, const TrcModel *model, GCancellable *cancellable)
{
  *self = (TrcListing){ .query = { .model = model, .cancellable = cancellable },
                        .table = trc_table_new () };
}

void
trc_listing_add_column (TrcListing *self, TrcCursor *cursor, guint column, gboolean is_shown)
{
  const TrcRelationColumn *definition = &cursor->relation->columns[column];
  const char *title = is_shown && definition->title != NULL ? _ (definition->title) : NULL;

  trc_table_add_column (self->table, definition->key, title, definition->unit);
  if (!trc_vec_push (&self->columns, (TrcListedColumn){ .cursor = cursor, .column = column }))
    self->table->out_of_memory = TRUE;
}

gboolean
trc_listing_add_row (TrcListing *self)
{
  TRC_VEC_FOREACH (listed, &self->columns)
    {
      TrcCell cell = listed->cursor->relation->get (listed->cursor, listed->column);

      if (self->query.error != NULL)
        return FALSE;
      trc_table_add_cell (self->table, &cell);
    }
  if (self->table->out_of_memory)
    return FALSE;
  return !g_cancellable_set_error_if_cancelled (self->query.cancellable, &self->query.error);
}

void
trc_listing_add_groups (TrcListing *self, TrcCursor *cursor)
{
  gint64 count = cursor->relation->count_groups (&self->query);

  for (cursor->group = 0; cursor->group < count; cursor->group++)
    {
      if (!trc_cursor_enter_group (cursor))
        return;
      if (!trc_listing_add_row (self))
        return;
    }
}

TrcTable *
trc_listing_finish (TrcListing *self, GError **error)
{
  g_autoptr (TrcTable) table = g_steal_pointer (&self->table);
  GError *failure = g_steal_pointer (&self->query.error);

  trc_vec_clear (&self->columns);
  trc_query_clear (&self->query);
  if (failure == NULL)
    return trc_table_finish (g_steal_pointer (&table), NULL, error);

  g_propagate_error (error, failure);
  return NULL;
}
