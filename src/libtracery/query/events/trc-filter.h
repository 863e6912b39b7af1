/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/trc-model.h"

/* Which part of a document a question is about. Texts that are NULL select everything. */
typedef struct
{
  /* Each selects the one name that it equals or, if there is none, all names that contain it. */
  char *device;
  char *track;
  char *name;

  char *text; /* selects events whose name or long name contains it */
  gint64 start_ps;
  gint64 end_ps;
  GArray *tracks; /* of track numbers */
  gboolean only_ops;

  /* These are exact. */
  char *scope;
  char *category;
  char *file;
  gint64 line;
  GPtrArray *labels; /* a key, its value, the next key… */
} TrcFilter;

#define TRC_FILTER_INIT                                                                            \
  {                                                                                                \
    .start_ps = G_MININT64, .end_ps = G_MAXINT64                                                   \
  }

void trc_filter_clear (TrcFilter *filter);
void trc_filter_copy (TrcFilter *copy, const TrcFilter *filter);

/* Copies only what selects devices and tracks. */
void trc_filter_copy_tracks (TrcFilter *copy, const TrcFilter *filter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcFilter, trc_filter_clear)

/* Ignores the case of ASCII letters, so that it is the same in every locale. */
gboolean trc_text_contains (const char *text, const char *part);

/* Choosing among names by the rule above: first show the pattern every name,
 * then ask it about each. */
typedef struct
{
  const char *text;
  gboolean is_whole;
} TrcPattern;

static inline void
trc_pattern_see (TrcPattern *pattern, const char *name)
{
  pattern->is_whole =
      pattern->is_whole || (pattern->text != NULL && g_str_equal (name, pattern->text));
}

static inline gboolean
trc_pattern_matches (const TrcPattern *pattern, const char *name)
{
  return pattern->text == NULL || (pattern->is_whole ? g_str_equal (name, pattern->text)
                                                     : trc_text_contains (name, pattern->text));
}

/* The part of one track that a filter can reach. */
typedef struct
{
  const TrcTrack *track;
  guint32 first;
  guint32 end;
  const guint8 *kinds; /* whether each kind is selected; NULL for all */
  const guint32 *ops;  /* each event's op, if the selection has an op mask */
  const guint8 *calls; /* whether each kind is a Python call that passes for a selected op */
} TrcSelected;

/* A filter, worked out for one model. */
typedef struct
{
  TRC_VEC (TrcSelected) tracks;
  gint64 start_ps;
  gint64 end_ps;
  gboolean has_range;
  const guint8 *op_mask; /* whether each op is selected; NULL unless the filter asks about ops */
  GPtrArray *masks;
} TrcSelection;

gboolean trc_selection_init (TrcSelection *selection,
                             TrcModel *model,
                             const TrcFilter *filter,
                             GCancellable *cancellable,
                             GError **error);
void trc_selection_clear (TrcSelection *selection);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSelection, trc_selection_clear)

/* For an event from `first` up to `end`. One that only touches the range lies outside it. */
static inline gboolean
trc_selection_has (const TrcSelection *selection, const TrcSelected *selected, guint32 event)
{
  const TrcTrack *track = selected->track;

  if (selection->op_mask != NULL &&
      !(selected->ops != NULL && selection->op_mask[selected->ops[event]]) &&
      !(selected->calls != NULL && selected->calls[trc_event_kind_id (track, event)]))
    return FALSE;
  return (selected->kinds == NULL || selected->kinds[trc_event_kind_id (track, event)]) &&
         (!selection->has_range || trc_event_start (track, event) >= selection->start_ps ||
          trc_event_end (track, event) > selection->start_ps);
}
