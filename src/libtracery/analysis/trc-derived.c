/* SPDX-License-Identifier: MIT */

/* Makes the tracks that a capture implies but does not store. */

#include "trc-analysis.h"

#include "store/trc-lanes.h"

#include <glib/gi18n-lib.h>

#define MAX_LEVELS 64
#define FIRST_OP_ROW TRC_ROW_MODULES
#define N_OP_ROWS (TRC_ROW_SOURCE - TRC_ROW_MODULES + 1)

/* These are XProf's names, and scripts select tracks by them. */
static const char *const row_names[] = { "",
                                         "Steps",
                                         "XLA Modules",
                                         "XLA Ops",
                                         "Framework Ops",
                                         "Framework Name Scope",
                                         "Source code",
                                         "Thread Pool" };

/* What an op is called on one row: a kind for each level. */
typedef struct
{
  guint32 first;
  guint32 count;
} Path;

typedef struct
{
  const TrcStage *stage;
  TrcIndex kind_keys;
  TrcIds levels;
  Path *paths; /* by op, then by row */
  guint32 region_kind;
  gboolean out_of_memory;
} Builder;

static void
builder_clear (Builder *self)
{
  trc_index_clear (&self->kind_keys);
  trc_vec_clear (&self->levels);
  g_free (self->paths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Builder, builder_clear)

static guint32
add_kind (Builder *self, const char *name, gsize length, const char *long_name)
{
  TrcAnalysis *analysis = self->stage->analysis;
  guint32 name_id = trc_strings_add (analysis->strings, name, length);
  guint32 long_name_id = trc_strings_add_text (analysis->strings, long_name);
  guint32 number = trc_index_add (&self->kind_keys, trc_pair (name_id, long_name_id));

  if (number < analysis->kinds.len)
    return number;
  if (number >= TRC_MAX_KINDS ||
      !trc_vec_push (&analysis->kinds, trc_kind_make (analysis->strings, long_name_id, name_id)))
    {
      self->out_of_memory = TRUE;
      return 0;
    }

  return number;
}

static Path
add_path (Builder *self, const char *text, const char *separator, const char *long_name)
{
  Path path = { (guint32) self->levels.len };

  while (*text != '\0' && path.count < MAX_LEVELS)
    {
      const char *end = separator != NULL ? strstr (text, separator) : NULL;
      gsize length = end != NULL ? (gsize) (end - text) : strlen (text);
      guint32 kind = add_kind (self, text, length, long_name);

      if (!trc_vec_push (&self->levels, kind))
        self->out_of_memory = TRUE;
      else
        path.count++;
      text += length + (end != NULL ? strlen (separator) : 0);
    }
  return path;
}

static Path
make_path (Builder *self, const TrcOp *op, TrcRowType type)
{
  const TrcStacks *stacks = self->stage->facts->stacks;
  const TrcFrame *frame = &stacks->frames.data[op->frame];
  g_autofree char *location = NULL;
  const char *slash;

  switch (type)
    {
    case TRC_ROW_MODULES:
      return add_path (self, trc_stacks_text (stacks, op->module), NULL, NULL);
    case TRC_ROW_INSTRUCTIONS:
      return add_path (self, trc_stacks_text (stacks, op->instruction), "::", NULL);
    case TRC_ROW_FRAMEWORK_OPS:
      return add_path (self, trc_stacks_text (stacks, op->type), NULL,
                       trc_stacks_text (stacks, op->path));
    case TRC_ROW_SCOPES:
      return add_path (self, trc_stacks_text (stacks, op->scope), "/", NULL);
    default:
      if (frame->file == 0)
        return (Path){ 0 };
      location = g_strdup_printf ("%s:%u", trc_stacks_text (stacks, frame->file), frame->line);
      slash = strrchr (location, '/');
      return add_path (self, slash != NULL ? slash + 1 : location, NULL, location);
    }
}

static TrcDerivedTrack *
add_track (Builder *self, const TrcDevice *device, const TrcTrack *source, TrcRowType type)
{
  TrcDerivedTrack *derived = g_new0 (TrcDerivedTrack, 1);

  *derived =
      (TrcDerivedTrack){ { .device = device, .name = row_names[type], .row = type }, source };
  if (trc_vec_push (&self->stage->analysis->tracks, &derived->track))
    return derived;

  self->out_of_memory = TRUE;
  g_free (derived);
  return NULL;
}

/* On an accelerator a step spans the work that it launched, as in XProf. */
static gboolean
add_steps (Builder *self, const TrcDevice *device, GError **error)
{
  const TrcAnalysis *analysis = self->stage->analysis;
  gsize first, end = trc_analysis_find_splits (analysis, device, &first), capacity = 0;
  TrcDerivedTrack *derived;

  if (first == end || trc_device_find_row (device, TRC_ROW_STEPS) != NULL ||
      (derived = add_track (self, device, NULL, TRC_ROW_STEPS)) == NULL)
    return TRUE;

  for (const TrcSplit *split = analysis->splits.data + first;
       split < analysis->splits.data + end && split->step != TRC_NONE; split++)
    {
      const TrcStep *step = &analysis->steps.data[split->step];
      gboolean has_work = split->work_start_ps < split->work_end_ps;
      /* Translators: the name and number of a step that was not annotated */
      g_autofree char *label = g_strdup_printf (
          step->origin == TRC_STEPS_INFERRED ? _ ("%s %lld (inferred)") : "%s %lld", step->name,
          (long long) step->number);
      gint64 start_ps = has_work ? split->work_start_ps : split->start_ps;

      guint32 kind = add_kind (self, label, strlen (label), NULL);

      if (self->out_of_memory)
        return trc_fail_memory (error);
      analysis->kinds.data[kind].color = trc_hash_name (step->name);
      if (!trc_track_append (&derived->track, &capacity, start_ps,
                             (has_work ? split->work_end_ps : split->end_ps) - start_ps,
                             trc_tag (kind, step->event), error))
        return FALSE;
    }
  return TRUE;
}

static guint32
find_kind (const TrcDevice *device, TrcKindRole role)
{
  for (guint32 i = 0; i < device->kinds.len; i++)
    if (device->kinds.data[i].roles & role)
      return i;
  return TRC_NONE;
}

static gboolean
fill_regions (const Builder *self, TrcDerivedTrack *derived, GError **error)
{
  const TrcTrack *source = derived->source;
  guint32 start_kind = find_kind (source->device, TRC_KIND_REGION_START);
  guint32 stop_kind = find_kind (source->device, TRC_KIND_REGION_STOP);
  guint32 start = TRC_NONE;
  gsize capacity = 0;

  for (guint32 i = 0; i < source->n_events; i++)
    if (trc_event_kind_id (source, i) == start_kind)
      start = i;
    else if (trc_event_kind_id (source, i) == stop_kind && start != TRC_NONE)
      {
        if (!trc_track_append (&derived->track, &capacity, trc_event_start (source, start),
                               trc_event_start (source, i) - trc_event_start (source, start),
                               trc_tag (self->region_kind, source->first_id + start), error))
          return FALSE;
        start = TRC_NONE;
      }
  return TRUE;
}

typedef struct
{
  TrcTrack *track;
  gsize capacity;
  guint32 open[MAX_LEVELS];
  guint n_open;
} Row;

/* Lengthens each level's open span while the name stays the same. From the first that differs, new
 * ones begin. */
static inline gboolean
extend_row (Row *row,
            const guint32 *kinds,
            guint n_levels,
            TrcEventRef op,
            gboolean minds_gaps,
            GError **error)
{
  gint64 start_ps = trc_event_start (op.track, op.index),
         end_ps = trc_event_end (op.track, op.index);
  TrcTrack *track = row->track;
  guint level = 0;

  for (; level < MIN (n_levels, row->n_open); level++)
    {
      guint32 span = row->open[level];

      if (trc_event_kind_id (track, span) != kinds[level] ||
          (minds_gaps &&
           (start_ps - trc_event_end (track, span)) / 2 > trc_event_duration (track, span)))
        break;
      trc_track_set_duration (
          track, span,
          MAX (trc_event_duration (track, span), end_ps - trc_event_start (track, span)));
    }
  for (; level < n_levels; level++)
    {
      row->open[level] = track->n_events;
      if (!trc_track_append (track, &row->capacity, start_ps, end_ps - start_ps,
                             trc_tag (kinds[level], trc_event_id (op)), error))
        return FALSE;
    }
  row->n_open = n_levels;
  return TRUE;
}

typedef struct
{
  guint64 run;
  guint64 range;
  gboolean has_group_id;
} Group;

static gboolean
fill_from_ops (const Builder *self, TrcDerivedTrack *derived, GError **error)
{
  const TrcAnalysis *analysis = self->stage->analysis;
  const TrcTrack *source = derived->source;
  const guint32 *column = analysis->facts->tracks[source->number].ops;
  gboolean on_gpu = source->device->type == TRC_DEVICE_GPU,
           is_modules = derived->track.row == TRC_ROW_MODULES;
  const TrcTrackFacts *own = &analysis->facts->tracks[source->number];
  gsize places[3] = { 0 };
  gsize split, end_split = trc_analysis_find_splits (analysis, source->device, &split);
  Group last = { 0 };
  Row row = { &derived->track };
  guint32 last_module = 0;

  /* Only recorded steps part the spans. */
  if (analysis->splits.data[split].step == TRC_NONE ||
      analysis->steps.data[analysis->splits.data[split].step].origin == TRC_STEPS_INFERRED)
    split = end_split;

  for (guint32 i = 0; i < source->n_events; i++)
    {
      Path path = self->paths[(gsize) column[i] * N_OP_ROWS + derived->track.row - FIRST_OP_ROW];
      const TrcOp *op = &analysis->facts->ops.data[column[i]];
      Group now;
      const Group *group = &now;

      if (!trc_keep_going (self->stage->cancellable, i, error))
        return FALSE;
      if (path.count == 0 || (on_gpu && !op->is_kernel))
        continue;

      now.run = trc_changes_get (&own->groups, i, &places[0]);
      now.has_group_id = now.run != 0;
      if (!now.has_group_id)
        now.run = trc_changes_get (&own->runs, i, &places[1]);
      now.range = trc_changes_get (&own->ranges, i, &places[2]);
      if (group->run != last.run || (!is_modules && group->range != last.range))
        row.n_open = 0;
      for (;
           split < end_split && analysis->splits.data[split].end_ps <= trc_event_start (source, i);
           split++)
        row.n_open = 0;
      /* Every module numbers its instructions anew. */
      if (derived->track.row == TRC_ROW_INSTRUCTIONS && op->module != last_module)
        row.n_open = 0;
      last_module = op->module;
      last = *group;

      if (!extend_row (&row, self->levels.data + path.first, path.count, (TrcEventRef){ source, i },
                       !on_gpu && !group->has_group_id && !(is_modules && group->run != 0), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fill_track (gsize index, guint worker, gpointer data, GError **error)
{
  const Builder *self = data;
  const TrcAnalysis *analysis = self->stage->analysis;
  TrcDerivedTrack *derived = (TrcDerivedTrack *) analysis->tracks.data[index];

  derived->track.kinds = analysis->kinds.data;
  derived->track.n_kinds = (guint32) analysis->kinds.len;
  if (derived->track.row != TRC_ROW_STEPS &&
      !(derived->track.row == TRC_ROW_REGIONS ? fill_regions : fill_from_ops) (self, derived,
                                                                               error))
    return FALSE;

  trc_track_trim (&derived->track);
  return trc_track_sort (&derived->track, self->stage->cancellable, error) &&
         trc_lanes_build (&derived->track, self->stage->cancellable, error);
}

/* Gives a bit for each row that the device needs. */
static guint
plan_device (Builder *self, const TrcDevice *device)
{
  gboolean has_regions = find_kind (device, TRC_KIND_REGION_START) != TRC_NONE;
  gsize first, end = trc_analysis_find_splits (self->stage->analysis, device, &first);
  guint rows = 0;

  /* A host that only launches its ops has no splits. */
  for (TrcRowType type = FIRST_OP_ROW; type <= TRC_ROW_SOURCE && first < end; type++)
    rows |= trc_device_find_row (device, type) == NULL ? 1U << type : 0;

  TRC_VEC_FOREACH (track, &device->tracks)
    {
      for (TrcRowType type = FIRST_OP_ROW; type <= TRC_ROW_SOURCE; type++)
        if (rows & 1U << type && self->stage->analysis->facts->tracks[(*track)->number].ops != NULL)
          add_track (self, device, *track, type);
      if (has_regions && (*track)->n_lanes > (*track)->n_work_lanes)
        add_track (self, device, *track, TRC_ROW_REGIONS);
    }
  return rows;
}

static void
number_tracks (const TrcStore *store, TrcAnalysis *analysis)
{
  guint64 next_id = store->n_events;
  gsize n_kept = 0;

  TRC_VEC_FOREACH (item, &analysis->tracks)
    {
      TrcTrack *track = *item;

      track->number = (guint32) (store->tracks.len + n_kept);
      track->first_id = next_id;
      next_id += track->n_events;
      if (track->n_events > 0)
        analysis->tracks.data[n_kept++] = track;
      else
        trc_track_free (track);
    }
  analysis->tracks.len = n_kept;
}

gboolean
trc_derived_build (const TrcStage *stage, GError **error)
{
  const char *region = stage->store->dialect != NULL ? stage->store->dialect->region_name : "";
  const TrcFacts *ops = stage->facts;
  g_auto (Builder) self = { stage, .paths = trc_new0 (Path, ops->ops.len * N_OP_ROWS) };
  guint rows = 0;

  self.region_kind = add_kind (&self, region, strlen (region), NULL);
  TRC_VEC_FOREACH (device, &stage->store->devices)
    {
      if (!add_steps (&self, *device, error))
        return FALSE;
      rows |= plan_device (&self, *device);
    }

  for (gsize i = 1; self.paths != NULL && i < ops->ops.len; i++)
    {
      if (!trc_keep_going (stage->cancellable, i, error))
        return FALSE;
      for (TrcRowType type = FIRST_OP_ROW; type <= TRC_ROW_SOURCE; type++)
        if (rows & 1U << type)
          self.paths[i * N_OP_ROWS + type - FIRST_OP_ROW] =
              make_path (&self, &ops->ops.data[i], type);
    }
  if (self.paths == NULL || self.out_of_memory)
    return trc_fail_memory (error);
  if (!trc_parallel (stage->analysis->tracks.len, fill_track, &self, stage->cancellable, error))
    return FALSE;

  number_tracks (stage->store, stage->analysis);
  return TRUE;
}
