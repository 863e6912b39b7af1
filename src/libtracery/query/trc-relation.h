/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-links.h"
#include "base/trc-sort.h"
#include "trc-table.h"

/* The one definition of a table, for SQL, the API and the command line: its columns, and a scan
 * that works out a cell only when it is asked for.
 *
 * The rows come in groups. A group is an event, or whatever the relation counts. */

typedef enum
{
  TRC_SQL_ALWAYS,
  TRC_SQL_IF_NAMED,
  TRC_SQL_NEVER, /* such columns come last */
} TrcSqlPresence;

typedef struct
{
  const char *key;
  TrcCellType type;  /* TRC_CELL_NULL where it varies */
  const char *title; /* not yet translated; NULL for a column that only programs need */
  const char *unit;
  TrcSqlPresence in_sql;
} TrcRelationColumn;

typedef struct _TrcStepCause TrcStepCause;

/* What the scans of one question share. */
typedef struct
{
  const TrcModel *model;
  GCancellable *cancellable;
  GError *error;

  /* Made on first use. */
  TrcModel *analysed;
  TrcStepCause *step_causes;
} TrcQuery;

typedef struct _TrcRelation TrcRelation;

/* Where a scan is. Set the first two fields, and leave the rest zero. */
typedef struct
{
  const TrcRelation *relation;
  TrcQuery *query;
  TrcEventRef event; /* the group, if groups are events */
  gint64 group;      /* else its number */
  gint64 row;
  gint64 n_rows;

  /* For the relation's own use. */
  TrcReader reader;
  TrcLinks links;
  gconstpointer data;
  char *text;
} TrcCursor;

struct _TrcRelation
{
  const char *name;
  const TrcRelationColumn *columns;
  guint n_columns;
  gboolean has_group_ids; /* the first column is the group's number, or the event's id */

  /* Both give -1 with the query's error set. Without `count_groups`, the groups are events.
   * Without `count_rows`, a group is one row. */
  gint64 (*count_groups) (TrcQuery *query);
  gint64 (*count_rows) (TrcCursor *cursor);

  /* On an error it gives a null. A text lasts as long as the query, unless it is the cursor's. */
  TrcCell (*get) (TrcCursor *cursor, guint column);
};

#define TRC_RELATION_COLUMNS(array) .columns = (array), .n_columns = G_N_ELEMENTS (array)

/* Gives NULL with the query's error set. */
const TrcModel *trc_query_get_analysed (TrcQuery *query);
void trc_query_clear (TrcQuery *query);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcQuery, trc_query_clear)

void trc_cursor_clear (TrcCursor *cursor);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcCursor, trc_cursor_clear)

/* A cell with a text that the cursor takes over, and keeps until it is given another. */
TrcCell trc_cursor_take_text (TrcCursor *cursor, char *text);

/* Goes to the first row of the group that has been set. It may have none. */
static inline gboolean
trc_cursor_enter_group (TrcCursor *cursor)
{
  cursor->row = 0;
  cursor->n_rows = 1;
  if (cursor->relation->count_rows != NULL)
    cursor->n_rows = cursor->relation->count_rows (cursor);
  return cursor->n_rows >= 0;
}

typedef struct
{
  TrcCursor *cursor;
  guint column;
} TrcListedColumn;

/* Copies columns of one relation or several into a table, a row at a time. The caller moves the
 * cursors, which share the listing's query. */
typedef struct
{
  TrcQuery query;
  TrcTable *table;
  TRC_VEC (TrcListedColumn) columns;
} TrcListing;

void trc_listing_init (TrcListing *self, const TrcModel *model, GCancellable *cancellable);

/* People see the column if it has a title and `is_shown`. */
void trc_listing_add_column (TrcListing *self, TrcCursor *cursor, guint column, gboolean is_shown);

/* Adds the row that the cursors are at. Gives FALSE once the listing has failed. */
gboolean trc_listing_add_row (TrcListing *self);

/* Adds a row for each group of a relation that counts them. */
void trc_listing_add_groups (TrcListing *self, TrcCursor *cursor);

/* Gives the table or the first error, and frees the rest. */
TrcTable *trc_listing_finish (TrcListing *self, GError **error);
