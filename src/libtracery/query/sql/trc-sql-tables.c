/* SPDX-License-Identifier: MIT */

/* What each SQL table holds. */

#include "trc-sql-private.h"

#include "analysis/trc-analysis.h"

#include "base/trc-escape.h"

/* Gives the result of the given column, out of those listed. */
#define GIVE(...) give (result, ((const Value[]){ __VA_ARGS__ })[column])

typedef struct
{
  enum
  {
    IS_NULL,
    IS_INTEGER,
    IS_TEXT
  } type;
  gint64 integer;
  const char *text;
} Value;

static inline Value
integer (gint64 value)
{
  return (Value){ IS_INTEGER, value };
}

static inline Value
integer_or_null (gint64 value)
{
  return (Value){ value != 0 ? IS_INTEGER : IS_NULL, value };
}

/* The text must outlive the query. */
static inline Value
text (const char *value)
{
  return (Value){ IS_TEXT, 0, value };
}

static Value
pooled (const TrcStacks *stacks, guint32 id)
{
  return id != 0 ? text (trc_stacks_text (stacks, id)) : (Value){ IS_NULL };
}

static inline void
give (sqlite3_context *result, Value value)
{
  if (value.type == IS_INTEGER)
    sqlite3_result_int64 (result, value.integer);
  else if (value.type == IS_TEXT)
    sqlite3_result_text (result, value.text, -1, SQLITE_STATIC);
}

static void
get_event (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcTrack *track = cursor->events.event.track;
  guint32 index = cursor->events.event.index;

  if (column == TRC_SQL_NAME && cursor->events.is_by_name)
    {
      sqlite3_result_text (result, cursor->events.name, cursor->events.name_size, SQLITE_STATIC);
      return;
    }

  /* Case by case, so that a scan touches only the columns that it asks for. */
  switch (column)
    {
    case TRC_SQL_ID:
      give (result, integer ((gint64) track->first_id + index));
      break;
    case TRC_SQL_HOST:
      give (result, text (track->device->host->name));
      break;
    case TRC_SQL_DEVICE:
      give (result, text (track->device->name));
      break;
    case TRC_SQL_TRACK:
      give (result, text (track->name));
      break;
    case TRC_SQL_NAME:
      give (result, text (trc_event_kind (track, index)->name));
      break;
    case TRC_SQL_START:
      give (result, integer (trc_event_start (track, index)));
      break;
    case TRC_SQL_DURATION:
      give (result, integer (trc_event_duration (track, index)));
      break;
    default:
      give (result, integer (track->number));
      break;
    }
}

static gboolean
is_overridden (const TrcArgs *args, const TrcArg *arg)
{
  for (const TrcArg *later = arg + 1; later < args->list.data + MIN (args->list.len, 1000); later++)
    if (later->name_size == arg->name_size && memcmp (later->name, arg->name, arg->name_size) == 0)
      return TRUE;
  return FALSE;
}

static gint64
count_args (TrcSqlCursor *cursor)
{
  TrcEventRef event = cursor->events.event;
  TrcArgs *args = &cursor->reader.args;
  gint64 count = 0;

  if (trc_reader_read_event (&cursor->reader, event.track, event.index, &cursor->sql->error) ==
      NULL)
    return -1;
  TRC_VEC_FOREACH (arg, &args->list)
    if (!is_overridden (args, arg))
      args->list.data[count++] = *arg;
  return count;
}

static void
get_arg (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcArg *arg = &cursor->reader.args.list.data[cursor->row];

  if (column == 0)
    get_event (cursor, TRC_SQL_ID, result);
  else if (column == 1)
    sqlite3_result_text (result, g_utf8_make_valid (arg->name, arg->name_size), -1, g_free);
  else if (arg->type == TRC_ARG_INT || arg->type == TRC_ARG_UINT)
    sqlite3_result_int64 (result, arg->integer);
  else if (arg->type == TRC_ARG_DOUBLE)
    sqlite3_result_double (result, arg->real);
  else if (arg->type == TRC_ARG_TEXT)
    sqlite3_result_text (result, trc_arg_to_text (arg), -1, g_free);
}

static gint64
count_ops (TrcSqlCursor *cursor)
{
  const TrcOps *ops = cursor->data =
      trc_ops_get (cursor->sql->model, cursor->sql->cancellable, &cursor->sql->error);
  const guint32 *column = ops != NULL ? ops->by_event[cursor->events.event.track->number] : NULL;

  return ops == NULL ? -1 : column != NULL && column[cursor->events.event.index] != 0;
}

static void
get_op (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  static const char *const classes[] = { "compute", "communication", "transfer" };
  const TrcOps *ops = cursor->data;
  TrcEventRef event = cursor->events.event;
  const TrcOp *op = &ops->list.data[ops->by_event[event.track->number][event.index]];
  const TrcFrame *frame = &ops->stacks->frames.data[op->frame];

  GIVE (integer ((gint64) trc_event_id (event)), text (classes[op->op_class]),
        pooled (ops->stacks, op->category), pooled (ops->stacks, op->module),
        pooled (ops->stacks, op->scope), pooled (ops->stacks, frame->file),
        integer_or_null (frame->line), integer_or_null (op->stack));
}

static gint64
count_links (TrcSqlCursor *cursor)
{
  const TrcModel *model = trc_sql_get_analysed (cursor->sql);
  cursor->links.len = 0;
  if (model == NULL || !trc_links_find_outgoing (model, cursor->events.event, &cursor->reader,
                                                 &cursor->links, &cursor->sql->error))
    return -1;
  return (gint64) cursor->links.len;
}

static void
get_link (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcLink *link = &cursor->links.data[cursor->row];

  GIVE (integer ((gint64) trc_event_id (cursor->events.event)),
        integer ((gint64) trc_event_id (link->partner)),
        text (trc_link_kind_get_name (link->kind)));
}

static gint64
count_tracks (TrcSql *sql)
{
  return (gint64) sql->model->store->tracks.len;
}

static void
get_track (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcTrack *track = cursor->sql->model->store->tracks.data[cursor->group];

  GIVE (integer (track->number), text (track->device->host->name), text (track->device->name),
        text (track->name), integer (track->n_events));
}

static gint64
count_steps (TrcSql *sql)
{
  return trc_sql_get_analysed (sql) != NULL ? (gint64) sql->analysed->analysis->steps.len : -1;
}

static void
get_step (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcStep *step = &cursor->sql->analysed->analysis->steps.data[cursor->group];

  GIVE (text (step->host->name), text (step->name), integer (step->number),
        integer (step->start_ps), integer (step->end_ps - step->start_ps),
        text (trc_step_get_origin_name (step)), integer ((gint64) step->event));
}

static gint64
count_counters (TrcSql *sql)
{
  return trc_sql_get_analysed (sql) != NULL ? (gint64) sql->analysed->analysis->counters.len : -1;
}

static gint64
count_readings (TrcSqlCursor *cursor)
{
  return (gint64) cursor->sql->analysed->analysis->counters.data[cursor->group].samples.len;
}

static void
get_reading (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcCounter *counter = &cursor->sql->analysed->analysis->counters.data[cursor->group];
  gsize sample = (gsize) cursor->row;

  if (column == 0 && !counter->is_memory)
    sqlite3_result_double (result, trc_counter_value (counter, sample));
  else
    GIVE (integer ((gint64) CLAMP (trc_counter_value (counter, sample), -9e18, 9e18)),
          text (counter->unit), text (counter->name), text (counter->device->host->name),
          text (counter->device->name), integer (trc_counter_time (counter, sample)),
          integer ((gint64) counter->samples.data[sample].value));
}

static gint64
count_profiles (TrcSql *sql)
{
  return (gint64) sql->model->store->profiles.list.len;
}

static gint64
count_samples (TrcSqlCursor *cursor)
{
  return (gint64) cursor->sql->model->store->profiles.list.data[cursor->group].samples.len;
}

static char *
dup_labels (const TrcStore *store, guint32 set)
{
  g_auto (TrcIndex) keys = { 0 };
  GString *json = g_string_new ("{");

  for (; set != 0; set = trc_labels_parent (&store->profiles, set))
    {
      if (trc_index_find (&keys, trc_labels_key (&store->profiles, set)) != TRC_NONE)
        continue;
      g_string_append (
          json, trc_index_add (&keys, trc_labels_key (&store->profiles, set)) > 0 ? "," : "");
      trc_append_json_text (
          json, trc_strings_get (store->strings, trc_labels_key (&store->profiles, set)));
      trc_append_json_text (
          g_string_append_c (json, ':'),
          trc_strings_get (store->strings, trc_labels_value (&store->profiles, set)));
    }
  return g_string_free (g_string_append_c (json, '}'), FALSE);
}

static void
get_sample (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcStore *store = cursor->sql->model->store;
  const TrcProfile *profile = &store->profiles.list.data[cursor->group];
  const TrcSample *sample = &profile->samples.data[cursor->row];

  if (column == 5)
    sqlite3_result_text (result, dup_labels (store, sample->labels), -1, g_free);
  else
    GIVE (pooled (store->stacks, profile->type), pooled (store->stacks, profile->unit),
          integer (sample->value),
          integer_or_null (trc_profile_time_ns (profile, (gsize) cursor->row)),
          integer_or_null (sample->stack));
}

/* Those of the samples, else of the ops, else of the stack frame files. */
static const TrcStacks *
get_stacks (TrcSql *sql)
{
  const TrcOps *ops;

  if (sql->model->store->profiles.list.len > 0)
    return sql->model->store->stacks;
  if (sql->model->store->n_events == 0)
    return sql->model->debug->stacks;
  return (ops = trc_ops_get (sql->model, sql->cancellable, &sql->error)) != NULL ? ops->stacks
                                                                                 : NULL;
}

static gint64
count_frames (TrcSql *sql)
{
  return get_stacks (sql) != NULL ? (gint64) trc_stacks_count (get_stacks (sql)) : -1;
}

/* The empty stack is no frame. */
static gint64
count_frame_rows (TrcSqlCursor *cursor)
{
  cursor->data = get_stacks (cursor->sql);
  return cursor->group != 0;
}

static void
get_frame (TrcSqlCursor *cursor, int column, sqlite3_context *result)
{
  const TrcStacks *stacks = cursor->data;
  guint32 node = (guint32) cursor->group;
  const TrcFrame *frame = &stacks->frames.data[trc_stacks_top (stacks, node)];

  GIVE (integer (node), integer_or_null (trc_stacks_parent (stacks, node)),
        pooled (stacks, frame->function), pooled (stacks, frame->file),
        integer_or_null (frame->line), integer (frame->column),
        integer_or_null ((gint64) frame->address), pooled (stacks, frame->mapping),
        integer (frame->is_inlined != 0));
}

const TrcSqlTable trc_sql_tables[] = {
  { "events",
    "id INTEGER, host TEXT, device TEXT, track TEXT, name TEXT, start_ps INTEGER, "
    "duration_ps INTEGER, track_id INTEGER HIDDEN",
    TRC_SQL_TRACK_ID + 1, .get = get_event },
  { "args", "event_id INTEGER, key TEXT, value", 1, .count_rows = count_args, .get = get_arg },
  { "ops",
    "event_id INTEGER, class TEXT, category TEXT, module TEXT, scope TEXT, file TEXT, "
    "line INTEGER, frame_id INTEGER",
    1, .count_rows = count_ops, .get = get_op },
  { "links", "source_id INTEGER, target_id INTEGER, kind TEXT", 1, .count_rows = count_links,
    .get = get_link },
  { "tracks", "id INTEGER, host TEXT, device TEXT, name TEXT, n_events INTEGER", 0, TRUE,
    count_tracks, NULL, get_track },
  { "steps",
    "host TEXT, name TEXT, number INTEGER, start_ps INTEGER, duration_ps INTEGER, "
    "origin TEXT, event_id INTEGER",
    0, FALSE, count_steps, NULL, get_step },
  { "counters",
    "value, unit TEXT, name TEXT, host TEXT, device TEXT, time_ps INTEGER, event_id INTEGER", 0,
    FALSE, count_counters, count_readings, get_reading },
  { "samples",
    "type TEXT, unit TEXT, value INTEGER, time_ns INTEGER, frame_id INTEGER, labels TEXT", 0, FALSE,
    count_profiles, count_samples, get_sample },
  { "frames",
    "id INTEGER, parent_id INTEGER, function TEXT, file TEXT, line INTEGER, "
    "column INTEGER, address INTEGER, mapping TEXT, inlined INTEGER",
    0, TRUE, count_frames, count_frame_rows, get_frame },
  { NULL },
};
