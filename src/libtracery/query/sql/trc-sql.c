/* SPDX-License-Identifier: MIT */

/* Presents the tables to SQLite, and runs a query. */

#include "trc-sql.h"

#include "analysis/trc-analysis.h"
#include "trc-sql-private.h"

#include <glib/gi18n-lib.h>

#define STEPS_PER_CHECK 10000

typedef struct
{
  sqlite3_vtab base;
  TrcSql *sql;
  const TrcSqlTable *table;
} VirtualTable;

const TrcModel *
trc_sql_get_analysed (TrcSql *sql)
{
  if (sql->analysed == NULL)
    sql->analysed = sql->model->analysis != NULL
                        ? trc_model_ref (sql->model)
                        : trc_analyse (sql->model, sql->cancellable, &sql->error);
  return sql->analysed;
}

/* Each table is a module of its own name, which is the first argument. */
static int
table_connect (sqlite3 *db,
               void *sql,
               int argc,
               const char *const *argv,
               sqlite3_vtab **result,
               char **message)
{
  const TrcSqlTable *table = trc_sql_tables;
  g_autofree char *schema = NULL;
  VirtualTable *self;
  int status;

  while (!g_str_equal (table->name, argv[0]))
    table++;
  schema = g_strdup_printf ("CREATE TABLE x (%s)", table->columns);
  if ((status = sqlite3_declare_vtab (db, schema)) != SQLITE_OK)
    return status;

  self = g_new (VirtualTable, 1);
  *self = (VirtualTable){ .sql = sql, .table = table };
  *result = &self->base;
  return SQLITE_OK;
}

static int
table_disconnect (sqlite3_vtab *table)
{
  g_free (table);
  return SQLITE_OK;
}

static int
table_plan (sqlite3_vtab *base, sqlite3_index_info *info)
{
  const VirtualTable *self = (VirtualTable *) base;

  info->estimatedCost = 1e5;
  if (self->table->n_event_columns > 0)
    trc_sql_events_plan (self->sql, info, self->table->n_event_columns);

  for (int i = 0; i < info->nConstraint && self->table->has_group_ids && info->idxNum == 0; i++)
    if (info->aConstraint[i].usable && info->aConstraint[i].iColumn == 0 &&
        info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ)
      {
        info->idxNum = info->aConstraintUsage[i].argvIndex = 1;
        info->estimatedCost = 1;
        info->estimatedRows = 1;
      }
  return SQLITE_OK;
}

static int
cursor_open (sqlite3_vtab *base, sqlite3_vtab_cursor **result)
{
  TrcSqlCursor *cursor = g_new0 (TrcSqlCursor, 1);

  cursor->sql = ((VirtualTable *) base)->sql;
  cursor->table = ((VirtualTable *) base)->table;
  *result = &cursor->base;
  return SQLITE_OK;
}

static int
cursor_close (sqlite3_vtab_cursor *base)
{
  TrcSqlCursor *cursor = (TrcSqlCursor *) base;

  trc_sql_events_clear (&cursor->events);
  trc_reader_clear (&cursor->reader);
  trc_vec_clear (&cursor->links);
  g_free (cursor);
  return SQLITE_OK;
}

static int
cursor_is_done (sqlite3_vtab_cursor *base)
{
  const TrcSqlCursor *cursor = (TrcSqlCursor *) base;

  return cursor->table->n_event_columns > 0 ? cursor->events.event.track == NULL
                                            : cursor->group >= cursor->end_group;
}

static void
next_group (TrcSqlCursor *cursor)
{
  cursor->group++;
  if (cursor->table->n_event_columns > 0)
    trc_sql_events_next (&cursor->events, cursor->sql);
}

/* Passes over groups without rows. */
static int
enter_group (TrcSqlCursor *cursor)
{
  cursor->row = 0;
  cursor->n_rows = 1;
  while (cursor->table->count_rows != NULL && !cursor_is_done (&cursor->base) &&
         (cursor->n_rows = cursor->table->count_rows (cursor)) == 0)
    {
      if (!trc_keep_going (cursor->sql->cancellable, (gsize) cursor->group, &cursor->sql->error))
        return SQLITE_ERROR;
      next_group (cursor);
    }
  return cursor->n_rows >= 0 ? SQLITE_OK : SQLITE_ERROR;
}

static int
cursor_begin (sqlite3_vtab_cursor *base,
              int has_id,
              const char *plan,
              int argc,
              sqlite3_value **argv)
{
  TrcSqlCursor *cursor = (TrcSqlCursor *) base;

  cursor->group = 0;
  if (cursor->table->n_event_columns > 0)
    return plan != NULL && trc_sql_events_begin (&cursor->events, cursor->sql, plan, argv)
               ? enter_group (cursor)
               : SQLITE_ERROR;
  if ((cursor->end_group = cursor->table->count_groups (cursor->sql)) < 0)
    return SQLITE_ERROR;

  if (has_id)
    {
      cursor->group = CLAMP (sqlite3_value_int64 (argv[0]), 0, cursor->end_group);
      cursor->end_group = MIN (cursor->end_group, cursor->group + 1);
    }
  return enter_group (cursor);
}

static int
cursor_next (sqlite3_vtab_cursor *base)
{
  TrcSqlCursor *cursor = (TrcSqlCursor *) base;

  if (++cursor->row < cursor->n_rows)
    return SQLITE_OK;
  next_group (cursor);
  return enter_group (cursor);
}

static int
cursor_get (sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
  ((TrcSqlCursor *) base)->table->get ((TrcSqlCursor *) base, column, result);
  return SQLITE_OK;
}

/* SQLite tells rows apart by this when it joins the results of several plans, as for OR. */
static int
cursor_get_rowid (sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
  const TrcSqlCursor *cursor = (TrcSqlCursor *) base;
  guint64 group = cursor->table->n_event_columns > 0 ? trc_event_id (cursor->events.event)
                                                     : (guint64) cursor->group;

  *rowid = (gint64) ((group + ((guint64) cursor->row << 36)) & G_MAXINT64);
  return SQLITE_OK;
}

static const sqlite3_module module = {
  .xCreate = table_connect,
  .xConnect = table_connect,
  .xBestIndex = table_plan,
  .xDisconnect = table_disconnect,
  .xDestroy = table_disconnect,
  .xOpen = cursor_open,
  .xClose = cursor_close,
  .xFilter = cursor_begin,
  .xNext = cursor_next,
  .xEof = cursor_is_done,
  .xColumn = cursor_get,
  .xRowid = cursor_get_rowid,
};

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

/* Attaching and most pragmas count as reading, but reach outside the document. */
static int
authorize (void *data,
           int action,
           const char *name,
           const char *detail,
           const char *database,
           const char *trigger)
{
  return action == SQLITE_ATTACH || (action == SQLITE_PRAGMA &&
                                     g_ascii_strncasecmp (name, "table_", strlen ("table_")) != 0)
             ? SQLITE_DENY
             : SQLITE_OK;
}

static gboolean
fail (TrcSql *sql, sqlite3 *db)
{
  if (sql->error == NULL && !g_cancellable_set_error_if_cancelled (sql->cancellable, &sql->error))
    g_set_error (&sql->error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "SQL: %s",
                 sqlite3_errmsg (db));
  return FALSE;
}

static gboolean
create_tables (TrcSql *sql, sqlite3 *db)
{
  for (const TrcSqlTable *table = trc_sql_tables; table->name != NULL; table++)
    {
      g_autofree char *statement =
          g_strdup_printf ("CREATE VIRTUAL TABLE %s USING %s", table->name, table->name);

      if (sqlite3_create_module (db, table->name, &module, sql) != SQLITE_OK ||
          sqlite3_exec (db, statement, NULL, NULL, NULL) != SQLITE_OK)
        return fail (sql, db);
    }
  sqlite3_set_authorizer (db, authorize, NULL);
  sqlite3_progress_handler (db, STEPS_PER_CHECK, is_cancelled, sql->cancellable);
  return TRUE;
}

/* Cells are looked up by key, so a name that recurs gets a number. */
static void
add_columns (TrcTable *table, sqlite3_stmt *statement)
{
  for (int i = 0; i < sqlite3_column_count (statement); i++)
    {
      const char *name = sqlite3_column_name (statement, i);
      g_autofree char *key = g_utf8_make_valid (name != NULL ? name : "", -1);

      for (guint number = 1; trc_table_find_column (table, key) != TRC_NONE; number++)
        {
          g_free (key);
          key = g_strdup_printf ("%s:%u", name, number);
        }
      trc_table_add_column (table, key, key, TRC_UNIT_TEXT);
    }
}

static void
add_row (TrcTable *table, sqlite3_stmt *statement)
{
  for (int i = 0; i < (int) table->columns.len; i++)
    {
      int type = sqlite3_column_type (statement, i);

      if (type == SQLITE_INTEGER)
        trc_table_add_integer (table, sqlite3_column_int64 (statement, i));
      else if (type == SQLITE_FLOAT)
        trc_table_add_real (table, sqlite3_column_double (statement, i));
      else
        trc_table_add_text (table, (const char *) sqlite3_column_text (statement, i));
      if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        table->columns.data[i].unit = TRC_UNIT_PLAIN;
    }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

static gboolean
run (TrcSql *sql, sqlite3 *db, const char *text, TrcTable *table)
{
  g_autoptr (sqlite3_stmt) statement = NULL;
  g_autoptr (sqlite3_stmt) second = NULL;
  int status;

  if (sqlite3_prepare_v2 (db, text, -1, &statement, &text) != SQLITE_OK ||
      sqlite3_prepare_v2 (db, text, -1, &second, NULL) != SQLITE_OK)
    return fail (sql, db);
  if (statement == NULL || second != NULL || !sqlite3_stmt_readonly (statement))
    return trc_fail (&sql->error, G_IO_ERROR_INVALID_ARGUMENT,
                     _ ("A query must be one statement that only reads"));

  add_columns (table, statement);
  while ((status = sqlite3_step (statement)) == SQLITE_ROW && !table->out_of_memory)
    add_row (table, statement);
  return status == SQLITE_DONE || status == SQLITE_ROW || fail (sql, db);
}

TrcTable *
trc_sql_query (TrcModel *model, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();
  TrcSql sql = { model, cancellable };
  sqlite3 *db = NULL;
  gboolean done = sqlite3_open_v2 (":memory:", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                   NULL) == SQLITE_OK
                      ? create_tables (&sql, db) && run (&sql, db, text, table)
                      : fail (&sql, db);

  sqlite3_close (db);
  g_clear_pointer (&sql.analysed, trc_model_unref);
  g_free (sql.by_name);
  g_free (sql.name_spans);
  if (done)
    return trc_table_finish (g_steal_pointer (&table), NULL, error);

  g_propagate_error (error, sql.error);
  return NULL;
}
