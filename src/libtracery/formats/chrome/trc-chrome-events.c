/* SPDX-License-Identifier: MIT */

/* From rows to events, with begins and ends paired. */

#include "trc-chrome-private.h"

#include "base/trc-sort.h"

#include <glib/gi18n-lib.h>

/* A begin, whose event is already on its track, or an end. */
typedef struct
{
  TrcTrack *track; /* NULL for an end */
  guint64 place;
  guint32 event;
  guint32 kind;
  guint32 group; /* of all that may close each other */
  guint32 outer; /* the begin that was open before this one, + 1 */
  gboolean is_async;
} Mark;

typedef struct
{
  TrcChromeImporter *importer;
  TRC_VEC (Mark) marks;
  TrcSortItems order; /* of the marks, by time */
  TrcIndex groups;
  gint64 latest_ps;
  guint64 n_clamped;
  guint64 n_unmatched;
  guint64 n_unfinished;
} Builder;

static void
builder_clear (Builder *self)
{
  trc_vec_clear (&self->marks);
  trc_vec_clear (&self->order);
  trc_index_clear (&self->groups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Builder, builder_clear)

static gboolean
is_async (const TrcChromeForm *form)
{
  return form->phase == TRC_PHASE_ASYNC_BEGIN || form->phase == TRC_PHASE_ASYNC_END ||
         form->phase == TRC_PHASE_ASYNC_INSTANT ||
         (form->phase == TRC_PHASE_COMPLETE && form->is_async);
}

static guint64
make_tag (guint32 kind, guint64 place, gboolean async)
{
  return trc_tag (kind, place) | (async ? TRC_TAG_ASYNC : 0);
}

static void
add_event (Builder *self, const TrcChromeForm *form, const TrcChromeRow *row)
{
  TrcTrack *track = self->importer->tracks.data[form->row].track;
  gint64 start_ps = trc_chrome_get_time (&self->importer->clock, row);
  gint64 duration_ps = form->phase == TRC_PHASE_COMPLETE ? row->duration_ps : 0;

  if (!trc_clamp_span (&start_ps, &duration_ps))
    self->n_clamped++;
  self->importer->last_tag = make_tag (form->kind, row->place, is_async (form));
  trc_track_set (track, track->n_events, start_ps, duration_ps, self->importer->last_tag);
  track->n_events++;
}

static guint64
find_group (const TrcChromeForm *form, const TrcChromeRow *row)
{
  guint64 names = trc_pair (form->texts[TRC_TEXT_CATEGORY], form->texts[TRC_TEXT_NAME]);
  guint32 process = form->has_global_id ? TRC_NONE : form->texts[TRC_TEXT_PID];

  if (!is_async (form))
    return form->thread;
  return trc_mix (trc_mix (row->id + process) ^ names);
}

static gboolean
add_mark (Builder *self, const TrcChromeForm *form, const TrcChromeRow *row, GError **error)
{
  gint64 time_ps = trc_chrome_get_time_in_range (&self->importer->clock, row);
  TrcSortItem item = { .key = trc_sort_key (time_ps), .value = self->marks.len };
  Mark mark = {
    .place = row->place,
    .kind = form->kind,
    .group = trc_index_add (&self->groups, find_group (form, row)),
    .is_async = is_async (form),
  };

  if (trc_phase_starts_event (form->phase))
    {
      mark.track = self->importer->tracks.data[form->row].track;
      mark.event = mark.track->n_events;
      add_event (self, form, row);
    }
  if (mark.group == TRC_NONE || self->marks.len == TRC_NONE - 1)
    return trc_fail_memory (error);
  if (!trc_vec_push (&self->marks, mark) || !trc_vec_push (&self->order, item))
    return trc_fail_memory (error);
  return TRUE;
}

/* Gives FALSE when memory has run out. */
static gboolean
close_event (Builder *self, const Mark *begin, gint64 end_ps, guint64 end_place)
{
  TrcChromeTables *tables = self->importer->tables;
  gint64 start_ps = trc_event_start (begin->track, begin->event);
  guint64 place = begin->place != TRC_NO_ARGS ? begin->place : end_place;

  trc_track_set (begin->track, begin->event, start_ps, end_ps - start_ps,
                 make_tag (begin->kind, place, begin->is_async));
  if (begin->place == TRC_NO_ARGS || end_place == TRC_NO_ARGS)
    return TRUE;
  if (trc_index_insert (&tables->begins, begin->place) == TRC_NONE)
    return FALSE;
  return trc_vec_push (&tables->ends, end_place);
}

static gboolean
pair_marks (Builder *self, GError **error)
{
  GCancellable *cancellable = self->importer->import->job->cancellable;
  g_autofree guint32 *open = trc_new0 (guint32, self->groups.keys.len); /* the latest, + 1 */

  if (open == NULL)
    return trc_fail_memory (error);
  if (!trc_sort (self->order.data, self->order.len, cancellable, error))
    return FALSE;

  TRC_VEC_FOREACH (item, &self->order)
    {
      Mark *mark = &self->marks.data[item->value];
      guint32 *latest = &open[mark->group];

      if (mark->track != NULL)
        {
          mark->outer = *latest;
          *latest = (guint32) item->value + 1;
        }
      else if (*latest == 0)
        self->n_unmatched++;
      else
        {
          const Mark *begin = &self->marks.data[*latest - 1];

          *latest = begin->outer;
          if (!close_event (self, begin, trc_sort_key_value (item->key), mark->place))
            return trc_fail_memory (error);
        }
    }

  for (gsize group = 0; group < self->groups.keys.len; group++)
    for (guint32 i = open[group]; i != 0; i = self->marks.data[i - 1].outer)
      {
        close_event (self, &self->marks.data[i - 1], self->latest_ps, TRC_NO_ARGS);
        self->n_unfinished++;
      }
  return TRUE;
}

static gboolean
add_row (Builder *self, TrcChromeForm *form, const TrcChromeRow *row, GError **error)
{
  switch (form->phase)
    {
    case TRC_PHASE_COMPLETE:
    case TRC_PHASE_INSTANT:
    case TRC_PHASE_ASYNC_INSTANT:
      add_event (self, form, row);
      return TRUE;
    case TRC_PHASE_BEGIN:
    case TRC_PHASE_END:
    case TRC_PHASE_ASYNC_BEGIN:
    case TRC_PHASE_ASYNC_END:
      return add_mark (self, form, row, error);
    case TRC_PHASE_FLOW_START:
    case TRC_PHASE_FLOW_STEP:
    case TRC_PHASE_FLOW_FINISH:
      return trc_chrome_add_flow_point (self->importer, form, row, error);
    case TRC_PHASE_COUNTER:
      return trc_chrome_add_samples (self->importer, form, row, error);
    default:
      return TRUE;
    }
}

static gboolean
has_begins (const TrcChromeImporter *importer)
{
  TRC_VEC_FOREACH (form, &importer->forms)
    if ((*form)->phase == TRC_PHASE_BEGIN || (*form)->phase == TRC_PHASE_ASYNC_BEGIN)
      return TRUE;
  return FALSE;
}

gboolean
trc_chrome_make_events (TrcChromeImporter *importer, GError **error)
{
  g_auto (Builder) self = { .importer = importer };
  TrcImport *import = importer->import;

  if (has_begins (importer))
    self.latest_ps = trc_chrome_find_latest (&importer->scan, &importer->clock);

  TRC_VEC_FOREACH (slice, &importer->scan.slices)
    {
      TRC_VEC_FOREACH (row, &slice->rows)
        if (!add_row (&self, trc_chrome_get_form (slice, row), row, error))
          return FALSE;

      trc_vec_clear (&slice->rows);
      if (g_cancellable_set_error_if_cancelled (import->job->cancellable, error))
        return FALSE;
    }
  if (!pair_marks (&self, error))
    return FALSE;

  trc_import_warn_clamped (import, self.n_clamped);
  trc_store_warn (import->store, "unmatched-end", self.n_unmatched,
                  _ ("%s: events that began before the recording were left out"),
                  import->file_name);
  trc_store_warn (import->store, "unfinished", self.n_unfinished,
                  _ ("%s: events that had not ended are shown up to the end of the recording"),
                  import->file_name);
  return TRUE;
}
