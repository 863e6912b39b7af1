/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-links.h"
#include "analysis/trc-ops.h"

#include <sqlite3.h>

typedef struct
{
  guint32 track;
  guint32 event;
} TrcSqlPlace;

/* What the tables of one query share. The parts after `error` are made on first use. */
typedef struct
{
  TrcModel *model;
  GCancellable *cancellable;
  GError *error;

  TrcModel *analysed;
  TrcSqlPlace *by_name;    /* all events, in the order of their names */
  TrcSortItem *name_spans; /* by name id: where its events begin and end in `by_name` */
} TrcSql;

const TrcModel *trc_sql_get_analysed (TrcSql *sql);

/* Goes through the events that a query's constraints leave. */
typedef struct
{
  TrcEventRef event;
  gboolean is_by_name;
  guint64 position, end; /* in `by_name`; else track numbers */
  const char *name;      /* of the events up to `name_end` in `by_name` */
  guint64 name_end;
  int name_size;
  guint32 end_event;
  gint64 start_ps, last_start_ps;
  char *device, *track;
} TrcSqlEvents;

/* The columns of the `events` table. Other tables of events have only the first. */
typedef enum
{
  TRC_SQL_ID,
  TRC_SQL_HOST,
  TRC_SQL_DEVICE,
  TRC_SQL_TRACK,
  TRC_SQL_NAME,
  TRC_SQL_START,
  TRC_SQL_DURATION,
  TRC_SQL_TRACK_ID,
} TrcSqlColumn;

void trc_sql_events_plan (const TrcSql *sql, sqlite3_index_info *info, int n_columns);
gboolean
trc_sql_events_begin (TrcSqlEvents *events, TrcSql *sql, const char *plan, sqlite3_value **values);
void trc_sql_events_next (TrcSqlEvents *events, const TrcSql *sql);
void trc_sql_events_clear (TrcSqlEvents *events);

/* A table is a series of groups, each of some rows. A group is an event, or whatever the table
 * counts. */
typedef struct
{
  sqlite3_vtab_cursor base;
  TrcSql *sql;
  const struct TrcSqlTable *table;
  TrcSqlEvents events;
  gint64 group, end_group;
  gint64 row, n_rows;

  TrcReader reader;
  TrcLinks links;
  gconstpointer data; /* the table's own, about the group */
} TrcSqlCursor;

typedef struct TrcSqlTable
{
  const char *name;
  const char *columns;
  int n_event_columns;    /* 0 unless the groups are events */
  gboolean has_group_ids; /* the first column is the group's number */

  /* Both give -1 on an error. Without `count_rows`, a group is one row. */
  gint64 (*count_groups) (TrcSql *sql);
  gint64 (*count_rows) (TrcSqlCursor *cursor);
  void (*get) (TrcSqlCursor *cursor, int column, sqlite3_context *result);
} TrcSqlTable;

/* Ends with one that has no name. */
extern const TrcSqlTable trc_sql_tables[];
