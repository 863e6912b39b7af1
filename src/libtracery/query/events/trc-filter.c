/* SPDX-License-Identifier: MIT */

#include "trc-filter.h"

#include "store/trc-lanes.h"
#include "trc-totals.h"

void
trc_filter_clear (TrcFilter *filter)
{
  g_clear_pointer (&filter->device, g_free);
  g_clear_pointer (&filter->track, g_free);
  g_clear_pointer (&filter->name, g_free);
  g_clear_pointer (&filter->text, g_free);
  g_clear_pointer (&filter->tracks, g_array_unref);
  g_clear_pointer (&filter->scope, g_free);
  g_clear_pointer (&filter->category, g_free);
  g_clear_pointer (&filter->file, g_free);
  g_clear_pointer (&filter->labels, g_ptr_array_unref);
}

void
trc_filter_copy_tracks (TrcFilter *copy, const TrcFilter *filter)
{
  *copy = (TrcFilter) TRC_FILTER_INIT;
  copy->device = g_strdup (filter->device);
  copy->track = g_strdup (filter->track);
  copy->tracks = filter->tracks != NULL ? g_array_copy (filter->tracks) : NULL;
}

static gpointer
copy_text (gconstpointer text, gpointer data)
{
  return g_strdup (text);
}

void
trc_filter_copy (TrcFilter *copy, const TrcFilter *filter)
{
  trc_filter_copy_tracks (copy, filter);
  copy->name = g_strdup (filter->name);
  copy->text = g_strdup (filter->text);
  copy->start_ps = filter->start_ps;
  copy->end_ps = filter->end_ps;
  copy->scope = g_strdup (filter->scope);
  copy->category = g_strdup (filter->category);
  copy->file = g_strdup (filter->file);
  copy->line = filter->line;
  copy->only_ops = filter->only_ops;
  copy->labels = filter->labels != NULL ? g_ptr_array_copy (filter->labels, copy_text, NULL) : NULL;
}

gboolean
trc_text_contains (const char *text, const char *part)
{
  const char first[] = { g_ascii_tolower (*part), g_ascii_toupper (*part), '\0' };
  gsize length = strlen (part);

  for (; length > 0 && (text = strpbrk (text, first)) != NULL; text++)
    if (g_ascii_strncasecmp (text, part, length) == 0)
      return TRUE;
  return length == 0;
}

void
trc_selection_clear (TrcSelection *selection)
{
  trc_vec_clear (&selection->tracks);
  g_clear_pointer (&selection->masks, g_ptr_array_unref);
}

static gboolean
select_tracks (TrcSelection *selection,
               const TrcModel *model,
               const TrcFilter *filter,
               GError **error)
{
  gsize n_tracks = trc_model_count_tracks (model);
  g_autofree guint8 *listed = g_new0 (guint8, n_tracks + 1);
  TrcPattern device = { filter->device }, name = { filter->track };

  for (guint i = 0; filter->tracks != NULL && i < filter->tracks->len; i++)
    listed[MIN (g_array_index (filter->tracks, guint, i), n_tracks)] = TRUE;
  TRC_VEC_FOREACH (item, &model->store->devices)
    trc_pattern_see (&device, (*item)->name);
  for (gsize i = 0; i < n_tracks; i++)
    trc_pattern_see (&name, trc_model_get_track (model, i)->name);

  for (gsize i = 0; i < n_tracks; i++)
    {
      const TrcTrack *track = trc_model_get_track (model, i);
      TrcSelected selected = { track, 0, track->n_events };

      if ((filter->tracks != NULL && !listed[i]) ||
          !trc_pattern_matches (&device, track->device->name) ||
          !trc_pattern_matches (&name, track->name))
        continue;
      if (selection->has_range)
        {
          selected.first = trc_lanes_find_first_alive (track, selection->start_ps);
          selected.end = MAX (selected.first, trc_track_search (track, selection->end_ps));
        }
      if (!trc_vec_push (&selection->tracks, selected))
        return trc_fail_memory (error);
    }
  return TRUE;
}

static gboolean
kind_matches (const TrcKind *kind, const TrcPattern *name, const char *text)
{
  return trc_pattern_matches (name, kind->name) &&
         (text == NULL || trc_text_contains (kind->name, text) ||
          (kind->label != kind->name && trc_text_contains (kind->label, text)) ||
          (kind->long_name != NULL && trc_text_contains (kind->long_name, text)));
}

/* Tracks that share their kinds follow each other, and so share a mask. */
static gboolean
select_kinds (TrcSelection *selection,
              const TrcFilter *filter,
              GCancellable *cancellable,
              GError **error)
{
  TrcPattern name = { filter->name };

  for (gsize i = 0; i < selection->tracks.len; i++)
    {
      const TrcTrack *track = selection->tracks.data[i].track;

      for (guint32 j = 0; name.text != NULL &&
                          (i == 0 || selection->tracks.data[i - 1].track->kinds != track->kinds) &&
                          j < track->n_kinds;
           j++)
        trc_pattern_see (&name, track->kinds[j].name);
    }

  TRC_VEC_FOREACH (selected, &selection->tracks)
    {
      const TrcTrack *track = selected->track;
      guint8 *mask;

      if (selected > selection->tracks.data && selected[-1].track->kinds == track->kinds)
        {
          selected->kinds = selected[-1].kinds;
          continue;
        }
      if ((selected->kinds = mask = trc_new (guint8, track->n_kinds)) == NULL)
        return trc_fail_memory (error);
      g_ptr_array_add (selection->masks, mask);
      for (guint32 i = 0; i < track->n_kinds; i++)
        {
          if (!trc_keep_going (cancellable, i, error))
            return FALSE;
          mask[i] = (guint8) kind_matches (&track->kinds[i], &name, filter->text);
        }
    }
  return TRUE;
}

static gboolean
is_call_at (const TrcDialect *dialect, const TrcKind *kind, const char *base_name, gint64 line)
{
  TrcSourceCall call;
  const char *slash;

  if (!(kind->roles & TRC_KIND_SOURCE_CALL))
    return FALSE;

  call = dialect->read_source_call (kind);
  slash = memrchr (call.file, '/', call.file_size);
  if (slash != NULL)
    {
      call.file_size -= (gsize) (slash + 1 - call.file);
      call.file = slash + 1;
    }

  if (call.file_size != strlen (base_name) || memcmp (call.file, base_name, call.file_size) != 0)
    return FALSE;

  return line == 0 || call.line == line;
}

static guint8 *
add_mask (TrcSelection *selection, gsize size)
{
  guint8 *mask = trc_new0 (guint8, size);

  g_ptr_array_add (selection->masks, mask);
  return mask;
}

static gboolean
select_calls (TrcSelection *selection, const TrcFilter *filter, GError **error)
{
  g_autofree char *base_name = g_path_get_basename (filter->file);
  const TrcKind *kinds = NULL;
  guint8 *mask = NULL;

  TRC_VEC_FOREACH (selected, &selection->tracks)
    {
      if (selected->track->kinds != kinds)
        {
          kinds = selected->track->kinds;
          if ((mask = add_mask (selection, selected->track->n_kinds)) == NULL)
            return trc_fail_memory (error);
          for (guint32 i = 0; i < selected->track->n_kinds; i++)
            mask[i] = (guint8) is_call_at (selected->track->device->host->dialect, &kinds[i],
                                           base_name, filter->line);
        }
      selected->calls = mask;
    }
  return TRUE;
}

static gboolean
is_in_group (const TrcFacts *facts, const TrcOp *op, TrcGrouping by, const char *wanted)
{
  g_autofree char *name = wanted != NULL ? trc_op_dup_group (facts, op, by) : NULL;

  return g_strcmp0 (name, wanted) == 0;
}

static gboolean
select_ops (TrcSelection *selection,
            TrcModel *model,
            const TrcFilter *filter,
            GCancellable *cancellable,
            GError **error)
{
  const TrcFacts *facts = trc_model_get_facts (model, cancellable, error);
  guint8 *mask, *passes;
  guint32 file;

  if (facts == NULL)
    return FALSE;
  if ((mask = add_mask (selection, facts->ops.len)) == NULL ||
      (passes = add_mask (selection, trc_stacks_count (facts->stacks))) == NULL)
    return trc_fail_memory (error);

  /* A stack passes through the line if its parent does or it ends there. */
  file = filter->file != NULL ? trc_strings_find (facts->stacks->strings, filter->file) : TRC_NONE;
  passes[0] = filter->file == NULL;
  for (guint32 i = 1; i < trc_stacks_count (facts->stacks); i++)
    {
      const TrcFrame *frame = &facts->stacks->frames.data[trc_stacks_top (facts->stacks, i)];

      passes[i] = passes[trc_stacks_parent (facts->stacks, i)] ||
                  (frame->file == file && (filter->line == 0 || frame->line == filter->line));
    }
  for (gsize i = 1; i < facts->ops.len; i++)
    mask[i] = passes[facts->ops.data[i].stack] &&
              is_in_group (facts, &facts->ops.data[i], TRC_BY_SCOPE, filter->scope) &&
              is_in_group (facts, &facts->ops.data[i], TRC_BY_CATEGORY, filter->category);

  selection->op_mask = mask;
  TRC_VEC_FOREACH (selected, &selection->tracks)
    selected->ops = trc_facts_get_ops (facts, selected->track);
  return filter->file == NULL || filter->only_ops || filter->scope != NULL ||
         filter->category != NULL || select_calls (selection, filter, error);
}

gboolean
trc_selection_init (TrcSelection *selection,
                    TrcModel *model,
                    const TrcFilter *filter,
                    GCancellable *cancellable,
                    GError **error)
{
  *selection = (TrcSelection){
    .start_ps = CLAMP (filter->start_ps, TRC_TIME_MIN, TRC_TIME_MAX + 1),
    .end_ps = CLAMP (MAX (filter->start_ps, filter->end_ps), TRC_TIME_MIN, TRC_TIME_MAX + 1),
    .has_range = filter->start_ps != G_MININT64 || filter->end_ps != G_MAXINT64,
    .masks = g_ptr_array_new_with_free_func (g_free),
  };

  return select_tracks (selection, model, filter, error) &&
         ((filter->name == NULL && filter->text == NULL) ||
          select_kinds (selection, filter, cancellable, error)) &&
         ((!filter->only_ops && filter->scope == NULL && filter->category == NULL &&
           filter->file == NULL) ||
          select_ops (selection, model, filter, cancellable, error));
}
