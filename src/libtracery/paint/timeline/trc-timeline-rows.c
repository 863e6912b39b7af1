/* SPDX-License-Identifier: MIT */

/* Which rows the timeline has, and where they are. */

#include "trc-timeline-private.h"

#include "base/trc-search.h"

/* A deeper track starts out folded to a few lanes. */
#define DEEP_LANES 12
/* Keeps the sum of all heights within an int. */
#define MAX_TOTAL_HEIGHT (1 << 30)

guint32
trc_timeline_count_lanes (const TrcTimeline *self, const TrcTrack *track)
{
  if (!trc_model_is_laid_out (self->model, track))
    return ((const TrcDerivedTrack *) track)->n_levels;

  /* Their series interleave, and get rows of their own. */
  if (track->holds_counters && !self->show_bookkeeping)
    return 0;
  return self->show_bookkeeping ? track->n_lanes : track->n_work_lanes;
}

static gboolean
is_folded (const TrcTimeline *self, const TrcTrack *track)
{
  return (trc_timeline_count_lanes (self, track) > DEEP_LANES) !=
         ((self->track_flags[track->number] & TRC_TRACK_TOGGLED) != 0);
}

gboolean
trc_timeline_row_is_folded (const TrcTimeline *self, const TrcRow *row)
{
  return row->track != NULL ? is_folded (self, row->track)
                            : row->counter == NULL && self->device_folded[row->device->number];
}

static void
add_row (TrcTimeline *self, TrcRow row, int *total_height)
{
  row.y = *total_height;
  if (row.height < MAX_TOTAL_HEIGHT - *total_height && trc_vec_push (&self->rows, row))
    *total_height += row.height;
}

const TrcTrack *
trc_timeline_get_source (const TrcTimeline *self, const TrcTrack *track)
{
  if (track == NULL || !trc_model_is_derived (self->model, track))
    return NULL;
  return ((const TrcDerivedTrack *) track)->source;
}

/* Whether the next row would hang under this track. */
static gboolean
follows (const TrcTimeline *self, const TrcTrack *source)
{
  const TrcRow *last;

  if (self->rows.len == 0)
    return FALSE;

  last = &trc_vec_last (&self->rows);
  return last->track == source ||
         (last->hangs && trc_timeline_get_source (self, last->track) == source);
}

static void
add_track (TrcTimeline *self, const TrcTrack *track, int *total_height)
{
  const TrcTrack *source = trc_timeline_get_source (self, track);
  gboolean is_pending = !trc_timeline_prepare_track (self, track);
  guint32 n_lanes = trc_timeline_count_lanes (self, track);
  gboolean is_deep = n_lanes > DEEP_LANES;
  TrcRow row = { .device = track->device, .track = track, .is_pending = is_pending };

  if (is_folded (self, track))
    n_lanes = MIN (n_lanes, is_deep ? TRC_FOLDED_LANES : 1);
  row.n_lanes = is_pending ? 0 : n_lanes;
  row.hangs = source != NULL && follows (self, source);
  row.height = (int) MAX (n_lanes, 1) * self->lane_height + 2 * TRC_ROW_PADDING;

  if (is_deep && is_folded (self, track) && !trc_model_is_derived (self->model, track))
    trc_row_choose_lanes (&row);
  add_row (self, row, total_height);
}

static gboolean
passes_search (const TrcTimeline *self, const TrcDevice *device, const char *name)
{
  return self->row_search == NULL || trc_text_contains (name, self->row_search) ||
         trc_text_contains (device->name, self->row_search) ||
         (self->model->store->hosts->len > 1 &&
          trc_text_contains (device->host->name, self->row_search));
}

/* Goes through the devices. Derived tracks and counters are in the same order, so each needs only a
 * cursor. */
typedef struct
{
  TrcTimeline *timeline;
  const guint8 *wanted; /* by track number */
  gboolean is_filtered;
  gsize next_derived;
  gsize next_counter;
  guint32 n_listed;
  guint32 n_empty;
  guint32 n_bookkeeping;
} Lister;

/* The next derived track, if it is of this device and source. */
static const TrcTrack *
peek_derived (const Lister *lister, const TrcDevice *device, const TrcTrack *source)
{
  const TrcModel *model = lister->timeline->model;
  const TrcTrack *track;

  if (model->analysis == NULL || lister->next_derived == model->analysis->tracks.len)
    return NULL;

  track = model->analysis->tracks.data[lister->next_derived];
  if (track->device != device || trc_timeline_get_source (lister->timeline, track) != source)
    return NULL;
  return track;
}

static void
list_track (Lister *lister, const TrcTrack *track, const TrcTrack *source)
{
  TrcTimeline *self = lister->timeline;
  gboolean is_found = passes_search (self, track->device, track->name) ||
                      (source != NULL && passes_search (self, track->device, source->name));
  /* A track with nothing to draw keeps its row if others hang under it. */
  gboolean is_empty = trc_timeline_count_lanes (self, track) == 0 &&
                      peek_derived (lister, track->device, track) == NULL;

  if (!lister->wanted[track->number] || !is_found)
    return;

  lister->n_listed++;
  if (is_empty && !lister->is_filtered)
    {
      if (track->holds_counters)
        return;
      if (track->n_events > 0)
        lister->n_bookkeeping++;
      else
        lister->n_empty++;
      return;
    }
  if (self->device_folded[track->device->number])
    return;
  if (self->track_flags[track->number] & (TRC_TRACK_HIDDEN | TRC_TRACK_PINNED))
    return;
  if (source != NULL && self->track_flags[source->number] & TRC_TRACK_HIDDEN)
    return;
  add_track (self, track, &self->scrolled_height);
}

static void
list_derived (Lister *lister, const TrcDevice *device, const TrcTrack *source)
{
  for (const TrcTrack *track = peek_derived (lister, device, source); track != NULL;
       track = peek_derived (lister, device, source))
    {
      lister->next_derived++;
      list_track (lister, track, source);
    }
}

static void
list_counters (Lister *lister, const TrcDevice *device)
{
  TrcTimeline *self = lister->timeline;
  const TrcAnalysis *analysis = self->model->analysis;
  gboolean is_wanted = device->tracks.len > 0 && lister->wanted[device->tracks.data[0]->number] &&
                       self->filter.track == NULL && self->filter.tracks == NULL;

  for (; analysis != NULL && lister->next_counter < analysis->counters.len &&
         analysis->counters.data[lister->next_counter].device == device;
       lister->next_counter++)
    {
      const TrcCounter *counter = &analysis->counters.data[lister->next_counter];
      g_autofree char *title = trc_counter_dup_title (counter);

      if (!is_wanted || !passes_search (self, device, title))
        continue;
      lister->n_listed++;
      if (!self->device_folded[device->number])
        add_row (self,
                 (TrcRow){ device, NULL, counter,
                           .height = 2 * self->lane_height + 2 * TRC_ROW_PADDING },
                 &self->scrolled_height);
    }
}

static void
list_device (Lister *lister, const TrcDevice *device)
{
  TrcTimeline *self = lister->timeline;
  gsize heading = self->rows.len;
  gboolean follows_idle;

  lister->n_listed = 0;
  lister->n_empty = 0;
  lister->n_bookkeeping = 0;
  add_row (self, (TrcRow){ device, .height = self->lane_height + 3 * TRC_ROW_PADDING },
           &self->scrolled_height);
  list_derived (lister, device, NULL);
  list_counters (lister, device);
  TRC_VEC_FOREACH (track, &device->tracks)
    {
      list_track (lister, *track, NULL);
      list_derived (lister, device, *track);
    }
  if (self->rows.len == heading)
    return;

  /* Idle accelerators are news, and share a heading. A plane that only holds notes is not. */
  self->rows.data[heading].n_empty = device->n_events > 0 ? lister->n_empty : 0;
  self->rows.data[heading].n_bookkeeping = lister->n_bookkeeping;
  follows_idle = heading > self->n_pinned &&
                 trc_timeline_device_is_empty (self, self->rows.data[heading - 1].device);
  if (lister->is_filtered ? lister->n_listed == 0
                          : trc_timeline_device_is_empty (self, device) &&
                                (follows_idle || !trc_device_is_accelerator (device)))
    {
      if (!lister->is_filtered && trc_device_is_accelerator (device))
        self->rows.data[heading - 1].n_empty++;
      self->scrolled_height = self->rows.data[heading].y;
      self->rows.len = heading;
    }
}

static void
list_virtual_devices (Lister *lister, const TrcDevice *device)
{
  const TrcAnalysis *analysis = lister->timeline->model->analysis;
  const TrcProcessors *processors;

  if (analysis == NULL)
    return;

  processors = analysis->processors;
  for (guint32 i = trc_processors_first (processors, device);
       i < trc_processors_end (processors, device); i++)
    if (peek_derived (lister, processors->list.data[i].device, NULL) != NULL &&
        trc_processor_is_virtual (&processors->list.data[i]))
      list_device (lister, processors->list.data[i].device);
}

void
trc_timeline_ensure_rows (TrcTimeline *self)
{
  g_auto (TrcSelection) selection = { 0 };
  g_autofree guint8 *wanted = NULL;
  Lister lister = { self, .is_filtered = self->row_search != NULL || self->filter.device != NULL ||
                                         self->filter.track != NULL ||
                                         self->filter.tracks != NULL };

  if (self->rows_valid)
    return;

  self->rows_valid = TRUE;
  self->rows.len = 0;
  self->pinned_height = self->scrolled_height = 0;
  lister.wanted = wanted = g_new0 (guint8, trc_model_count_tracks (self->model) + 1);
  trc_timeline_reset_layout_budget (self);
  trc_selection_init_tracks (&selection, self->model, &self->filter, NULL);

  TRC_VEC_FOREACH (selected, &selection.tracks)
    {
      wanted[selected->track->number] = TRUE;
      if ((self->track_flags[selected->track->number] & (TRC_TRACK_HIDDEN | TRC_TRACK_PINNED)) ==
          TRC_TRACK_PINNED)
        add_track (self, selected->track, &self->pinned_height);
    }
  self->n_pinned = (guint) self->rows.len;
  TRC_VEC_FOREACH (device, &self->model->store->devices)
    {
      list_virtual_devices (&lister, *device);
      list_device (&lister, *device);
    }

  self->track_rows = g_renew (guint, self->track_rows, trc_model_count_tracks (self->model));
  for (gsize i = 0; i < trc_model_count_tracks (self->model); i++)
    self->track_rows[i] = TRC_NO_ROW;
  for (guint i = 0; i < self->rows.len; i++)
    if (self->rows.data[i].track != NULL)
      self->track_rows[self->rows.data[i].track->number] = i;
}

/* Pinned rows get at most two thirds of the room, so that the rest can still be reached. */
int
trc_timeline_get_scrolled_top (const TrcTimeline *self)
{
  return self->rows_top + MIN (self->pinned_height, MAX (self->height - self->rows_top, 0) * 2 / 3);
}

int
trc_timeline_row_top (const TrcTimeline *self, guint row)
{
  return self->rows.data[row].y + (row < self->n_pinned
                                       ? self->rows_top
                                       : trc_timeline_get_scrolled_top (self) - self->scroll);
}

guint
trc_timeline_row_at (const TrcTimeline *self, double y)
{
  gboolean pinned = y < trc_timeline_get_scrolled_top (self);
  guint first = pinned ? 0 : self->n_pinned;
  guint end = pinned ? self->n_pinned : (guint) self->rows.len;
  guint row = TRC_LOWER_BOUND (i, first, end,
                               trc_timeline_row_top (self, i) + self->rows.data[i].height <= y);

  return row < end && y >= self->rows_top ? row : TRC_NO_ROW;
}

guint
trc_timeline_find_row (const TrcTimeline *self, const TrcTrack *track)
{
  return self->track_rows[track->number];
}

void
trc_timeline_get_scroll (TrcTimeline *self, int *position, int *page, int *total)
{
  trc_timeline_set_scroll (self, self->scroll);
  *position = self->scroll;
  *page = MAX (self->height - trc_timeline_get_scrolled_top (self), 0);
  *total = MAX (self->scrolled_height, *page);
}

void
trc_timeline_set_scroll (TrcTimeline *self, int position)
{
  trc_timeline_ensure_rows (self);
  self->scroll = MAX (0, MIN (position, self->scrolled_height -
                                            (self->height - trc_timeline_get_scrolled_top (self))));
}

void
trc_timeline_scroll_to (TrcTimeline *self, guint row, int offset, int height)
{
  int page = self->height - trc_timeline_get_scrolled_top (self);
  int top = self->rows.data[row].y + offset;

  if (row >= self->n_pinned)
    trc_timeline_set_scroll (self, MIN (MAX (self->scroll, top + height - page), top));
}

void
trc_timeline_reveal_row (TrcTimeline *self, guint row)
{
  trc_timeline_ensure_rows (self);
  if (row < self->rows.len)
    trc_timeline_scroll_to (self, row, 0, self->rows.data[row].height);
}

gboolean
trc_timeline_get_row (TrcTimeline *self, guint number, TrcRowInfo *info)
{
  const TrcRow *row;

  trc_timeline_ensure_rows (self);
  if (number >= self->rows.len)
    return FALSE;

  row = &self->rows.data[number];
  *info = (TrcRowInfo){
    .name = row->track != NULL     ? row->track->name
            : row->counter != NULL ? row->counter->name
                                   : row->device->name,
    .track = row->track != NULL ? row->track->number : G_MAXUINT,
    .is_device = row->track == NULL && row->counter == NULL,
    .can_fold = row->track != NULL
                    ? trc_timeline_count_lanes (self, row->track) > 1
                    : row->counter == NULL && !trc_timeline_device_is_empty (self, row->device),
    .is_folded = trc_timeline_row_is_folded (self, row),
    .is_pinned = number < self->n_pinned,
    .y = trc_timeline_row_top (self, number),
    .height = row->height,
  };
  return TRUE;
}

void
trc_timeline_toggle_row (TrcTimeline *self, guint row)
{
  TrcRowInfo info;

  if (!trc_timeline_get_row (self, row, &info) || !info.can_fold)
    return;
  if (info.is_device)
    self->device_folded[self->rows.data[row].device->number] ^= 1;
  else
    self->track_flags[info.track] ^= TRC_TRACK_TOGGLED;
  self->rows_valid = FALSE;
}

void
trc_timeline_clear_flag (TrcTimeline *self, TrcTrackFlag flag)
{
  for (gsize i = 0; i < trc_model_count_tracks (self->model); i++)
    self->track_flags[i] &= (guint8) ~flag;
  self->rows_valid &= flag == TRC_TRACK_IN_RANGE;
}

void
trc_timeline_set_flag (TrcTimeline *self, guint track, TrcTrackFlag flag)
{
  if (track < trc_model_count_tracks (self->model))
    self->track_flags[track] |= flag;
  self->rows_valid &= flag == TRC_TRACK_IN_RANGE;
}

void
trc_timeline_set_row_search (TrcTimeline *self, const char *text)
{
  g_free (self->row_search);
  self->row_search = text != NULL && *text != '\0' ? g_strdup (text) : NULL;
  self->rows_valid = FALSE;
}
