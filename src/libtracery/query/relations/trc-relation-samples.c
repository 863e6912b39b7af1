/* SPDX-License-Identifier: MIT */

/* The samples of profiles, and the frames of stacks. */

#include "trc-relations.h"

#include "base/trc-escape.h"

enum
{
  SAMPLE_TYPE,
  SAMPLE_UNIT,
  SAMPLE_VALUE,
  SAMPLE_TIME_NS,
  SAMPLE_FRAME_ID,
  SAMPLE_LABELS,
};

static const TrcRelationColumn sample_columns[] = {
  [SAMPLE_TYPE] = { .key = "type", .type = TRC_CELL_TEXT },
  [SAMPLE_UNIT] = { .key = "unit", .type = TRC_CELL_TEXT },
  [SAMPLE_VALUE] = { .key = "value", .type = TRC_CELL_INTEGER },
  [SAMPLE_TIME_NS] = { .key = "time_ns", .type = TRC_CELL_INTEGER },
  [SAMPLE_FRAME_ID] = { .key = "frame_id", .type = TRC_CELL_INTEGER },
  [SAMPLE_LABELS] = { .key = "labels", .type = TRC_CELL_TEXT },
};

static gint64
count_profiles (TrcQuery *query)
{
  return (gint64) query->model->store->profiles.list.len;
}

static gint64
count_samples (TrcCursor *cursor)
{
  return (gint64) cursor->query->model->store->profiles.list.data[cursor->group].samples.len;
}

static char *
dup_labels (const TrcStore *store, guint32 set)
{
  const TrcProfiles *profiles = &store->profiles;
  g_auto (TrcIndex) keys = { 0 };
  GString *json = g_string_new ("{");

  for (; set != 0; set = trc_labels_parent (profiles, set))
    {
      guint32 key = trc_labels_key (profiles, set);

      if (trc_index_find (&keys, key) != TRC_NONE)
        continue;
      if (keys.keys.len > 0)
        g_string_append_c (json, ',');
      trc_index_add (&keys, key);
      trc_append_json_text (json, trc_strings_get (store->strings, key));
      g_string_append_c (json, ':');
      trc_append_json_text (json,
                            trc_strings_get (store->strings, trc_labels_value (profiles, set)));
    }
  g_string_append_c (json, '}');
  return g_string_free (json, FALSE);
}

static TrcCell
get_sample (TrcCursor *cursor, guint column)
{
  const TrcStore *store = cursor->query->model->store;
  const TrcProfile *profile = &store->profiles.list.data[cursor->group];
  const TrcSample *sample = &profile->samples.data[cursor->row];

  switch (column)
    {
    case SAMPLE_TYPE:
      return trc_cell_pooled (store->stacks, profile->type);
    case SAMPLE_UNIT:
      return trc_cell_pooled (store->stacks, profile->unit);
    case SAMPLE_VALUE:
      return trc_cell_integer (sample->value);
    case SAMPLE_TIME_NS:
      return trc_cell_unless_zero (trc_profile_time_ns (profile, (gsize) cursor->row));
    case SAMPLE_FRAME_ID:
      return trc_cell_unless_zero (sample->stack);
    case SAMPLE_LABELS:
      return trc_cursor_take_text (cursor, dup_labels (store, sample->labels));
    default:
      g_return_val_if_reached (trc_cell_null ());
    }
}

const TrcRelation trc_samples_relation = {
  .name = "samples",
  TRC_RELATION_COLUMNS (sample_columns),
  .count_groups = count_profiles,
  .count_rows = count_samples,
  .get = get_sample,
};

enum
{
  FRAME_ID,
  FRAME_PARENT_ID,
  FRAME_FUNCTION,
  FRAME_FILE,
  FRAME_LINE,
  FRAME_COLUMN,
  FRAME_ADDRESS,
  FRAME_MAPPING,
  FRAME_INLINED,
};

static const TrcRelationColumn frame_columns[] = {
  [FRAME_ID] = { .key = "id", .type = TRC_CELL_INTEGER },
  [FRAME_PARENT_ID] = { .key = "parent_id", .type = TRC_CELL_INTEGER },
  [FRAME_FUNCTION] = { .key = "function", .type = TRC_CELL_TEXT },
  [FRAME_FILE] = { .key = "file", .type = TRC_CELL_TEXT },
  [FRAME_LINE] = { .key = "line", .type = TRC_CELL_INTEGER },
  [FRAME_COLUMN] = { .key = "column", .type = TRC_CELL_INTEGER },
  [FRAME_ADDRESS] = { .key = "address", .type = TRC_CELL_INTEGER },
  [FRAME_MAPPING] = { .key = "mapping", .type = TRC_CELL_TEXT },
  [FRAME_INLINED] = { .key = "inlined", .type = TRC_CELL_INTEGER },
};

/* Those of the samples, else of the ops, else of the stack frame files. */
static const TrcStacks *
get_stacks (TrcQuery *query)
{
  const TrcFacts *facts;

  if (query->model->store->profiles.list.len > 0)
    return query->model->store->stacks;
  if (query->model->store->n_events == 0)
    return query->model->debug->stacks;

  facts = trc_model_get_facts (query->model, query->cancellable, &query->error);
  return facts != NULL ? facts->stacks : NULL;
}

static gint64
count_stacks (TrcQuery *query)
{
  const TrcStacks *stacks = get_stacks (query);

  return stacks != NULL ? (gint64) trc_stacks_count (stacks) : -1;
}

/* The empty stack is no frame. */
static gint64
count_frames (TrcCursor *cursor)
{
  cursor->data = get_stacks (cursor->query);
  return cursor->group != 0 ? 1 : 0;
}

static TrcCell
get_frame (TrcCursor *cursor, guint column)
{
  const TrcStacks *stacks = cursor->data;
  guint32 node = (guint32) cursor->group;
  const TrcFrame *frame = &stacks->frames.data[trc_stacks_top (stacks, node)];

  switch (column)
    {
    case FRAME_ID:
      return trc_cell_integer (node);
    case FRAME_PARENT_ID:
      return trc_cell_unless_zero (trc_stacks_parent (stacks, node));
    case FRAME_FUNCTION:
      return trc_cell_pooled (stacks, frame->function);
    case FRAME_FILE:
      return trc_cell_pooled (stacks, frame->file);
    case FRAME_LINE:
      return trc_cell_unless_zero (frame->line);
    case FRAME_COLUMN:
      return trc_cell_integer (frame->column);
    case FRAME_ADDRESS:
      return trc_cell_unless_zero ((gint64) frame->address);
    case FRAME_MAPPING:
      return trc_cell_pooled (stacks, frame->mapping);
    case FRAME_INLINED:
      return trc_cell_integer (frame->is_inlined ? 1 : 0);
    default:
      g_return_val_if_reached (trc_cell_null ());
    }
}

const TrcRelation trc_frames_relation = {
  .name = "frames",
  TRC_RELATION_COLUMNS (frame_columns),
  .has_group_ids = TRUE,
  .count_groups = count_stacks,
  .count_rows = count_frames,
  .get = get_frame,
};
