/* SPDX-License-Identifier: MIT */

#include "trc-totals.h"

#include "trc-sweep.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  TrcTally *tally;
  const TrcSelection *selection;
  GCancellable *cancellable;
  const TrcSortItem *largest_first; /* so that no core is left with a long track at the end */
} Work;

typedef struct
{
  TrcSelection selection;
  TrcSelected selected;
  TrcTrack track;
  const guint32 *ops;
  guint32 first_slot;
  gboolean takes_all;
  TrcSums *sums;
} Visit;

char *
trc_op_dup_group (const TrcFacts *facts, const TrcOp *op, TrcGrouping by)
{
  const TrcFrame *frame = &facts->stacks->frames.data[op->frame];

  switch (by)
    {
    case TRC_BY_SCOPE:
      return g_strdup (op->scope != 0 ? trc_stacks_text (facts->stacks, op->scope)
                                      : _ ("(no scope)"));
    case TRC_BY_CATEGORY:
      return g_strdup (op->category != 0 ? trc_stacks_text (facts->stacks, op->category)
                                         : _ ("(no category)"));
    case TRC_BY_LINE:
      return frame->file != 0
                 ? g_strdup_printf ("%s:%u", trc_stacks_text (facts->stacks, frame->file),
                                    frame->line)
                 : g_strdup (_ ("(no source)"));
    default:
      return g_strdup (trc_stacks_text (facts->stacks, op->name));
    }
}

/* Saturates without a branch, as neither can be negative. */
static inline gint64
add_amounts (gint64 a, gint64 b)
{
  return (gint64) MIN ((guint64) a + (guint64) b, G_MAXINT64);
}

/* Compared as unsigned, an unknown maximum wins, and so stays unknown. */
static inline void
add_total (TrcTotal *total, const TrcTotal *other)
{
  total->min_ps = MIN (total->min_ps, other->min_ps);
  total->max_ps = (gint64) MAX ((guint64) total->max_ps, (guint64) other->max_ps);
  total->count = add_amounts (total->count, other->count);
  total->total_ps = add_amounts (total->total_ps, other->total_ps);
  total->self_ps = add_amounts (total->self_ps, other->self_ps);
}

void
trc_total_add (TrcTotal *total, const TrcTotal *other)
{
  if (total->count == 0)
    *total = *other;
  else
    add_total (total, other);
}

/* `used` has room for every slot. */
static inline void
add_to_slot (TrcSums *sums, guint32 slot, const TrcTotal *total)
{
  if (G_LIKELY (sums->totals[slot].count != 0))
    add_total (&sums->totals[slot], total);
  else
    {
      sums->totals[slot] = *total;
      sums->used.data[sums->used.len++] = slot;
    }
}

G_ALWAYS_INLINE static inline void
leave_by_kind (gpointer data, const TrcOpenEvent *event)
{
  Visit *visit = data;

  if (visit->takes_all || trc_selection_has (&visit->selection, &visit->selected, event->event))
    add_to_slot (visit->sums, visit->first_slot + trc_event_kind_id (&visit->track, event->event),
                 &(TrcTotal){ 1, event->duration_ps, event->self_ps, event->duration_ps,
                              event->duration_ps });
}

G_ALWAYS_INLINE static inline void
leave_by_op (gpointer data, const TrcOpenEvent *event)
{
  Visit *visit = data;

  if (visit->ops[event->event] != 0 &&
      (visit->takes_all || trc_selection_has (&visit->selection, &visit->selected, event->event)))
    add_to_slot (visit->sums, visit->ops[event->event],
                 &(TrcTotal){ 1, event->self_ps, event->self_ps, event->self_ps, event->self_ps });
}

static gboolean
prepare_sums (TrcSums *sums, gsize n_slots, GError **error)
{
  if (sums->totals == NULL)
    sums->totals = trc_new0 (TrcTotal, n_slots);
  return (sums->totals != NULL && trc_vec_reserve (&sums->used, n_slots)) ||
         trc_fail_memory (error);
}

static gboolean
tally_track (gsize index, guint worker, gpointer data, GError **error)
{
  Work *work = data;
  const TrcTally *tally = work->tally;
  const TrcSelected *selected = &work->selection->tracks.data[work->largest_first[index].value];
  const TrcTrack *track = selected->track;
  Visit visit = { *work->selection, *selected, *track,
                  .takes_all = selected->kinds == NULL && work->selection->op_mask == NULL,
                  .sums = &tally->sums[worker] };

  if (!prepare_sums (visit.sums, tally->n_slots, error))
    return FALSE;
  if (tally->facts != NULL)
    {
      visit.ops = trc_facts_get_ops (tally->facts, track);
      return visit.ops == NULL || trc_sweep (work->selection, selected, NULL, leave_by_op, &visit,
                                             work->cancellable, error);
    }

  /* A recorded total has no place in time, so no range holds it. */
  visit.first_slot = tally->first_slot[track->number];
  TRC_VEC_FOREACH (total, &track->aggregates)
    if (total->count > 0 && !work->selection->has_range && work->selection->op_mask == NULL &&
        (selected->kinds == NULL || selected->kinds[trc_tag_kind (total->tag)]))
      add_to_slot (visit.sums, visit.first_slot + trc_tag_kind (total->tag),
                   &(TrcTotal){ total->count, total->total_ps, total->self_ps, total->min_ps, -1 });
  return trc_sweep (work->selection, selected, NULL, leave_by_kind, &visit, work->cancellable,
                    error);
}

static void
empty_sums (TrcSums *sums)
{
  while (sums->used.len > 0)
    sums->totals[sums->used.data[--sums->used.len]] = (TrcTotal){ 0 };
}

/* Derived tracks repeat recorded time, so they count only when nothing else is selected. */
static void
drop_copies (TrcSelection *selection, const TrcModel *model)
{
  if (selection->tracks.len == 0 || trc_model_is_derived (model, selection->tracks.data[0].track))
    return;
  while (trc_model_is_derived (model, trc_vec_last (&selection->tracks).track))
    selection->tracks.len--;
}

gboolean
trc_tally_run (TrcTally *tally, const TrcFilter *filter, GCancellable *cancellable, GError **error)
{
  g_auto (TrcSelection) selection = { 0 };
  trc_autovec TrcSortItems order = { 0 };
  Work work = { tally, &selection, cancellable };

  if (!prepare_sums (tally->sums, tally->n_slots, error) ||
      !trc_selection_init (&selection, tally->model, filter, cancellable, error))
    return FALSE;

  empty_sums (tally->sums);
  drop_copies (&selection, tally->model);
  TRC_VEC_FOREACH (selected, &selection.tracks)
    if (!trc_vec_push (&order,
                       (TrcSortItem){ ~(guint64) (selected->end - selected->first), order.len }))
      return trc_fail_memory (error);

  work.largest_first = order.data;
  if (!trc_sort (order.data, order.len, cancellable, error) ||
      !trc_parallel (order.len, tally_track, &work, cancellable, error))
    return FALSE;

  for (TrcSums *sums = tally->sums + 1; sums < tally->sums + trc_count_workers (); sums++)
    {
      TRC_VEC_FOREACH (slot, &sums->used)
        add_to_slot (tally->sums, *slot, &sums->totals[*slot]);
      empty_sums (sums);
    }
  return TRUE;
}

gboolean
trc_tally_init (TrcTally *tally,
                TrcModel *model,
                gboolean by_op,
                GCancellable *cancellable,
                GError **error)
{
  gsize n_tracks = trc_model_count_tracks (model);

  *tally = (TrcTally){ model, .first_slot = g_new0 (guint32, n_tracks + 1),
                       .sums = g_new0 (TrcSums, trc_count_workers ()) };
  if (by_op)
    {
      tally->facts = trc_model_get_facts (model, cancellable, error);
      tally->n_slots = tally->facts != NULL ? tally->facts->ops.len : 0;
      return tally->facts != NULL;
    }

  for (gsize i = 0; i < n_tracks; i++)
    {
      const TrcTrack *track = trc_model_get_track (model, i);
      gboolean shares = i > 0 && trc_model_get_track (model, i - 1)->kinds == track->kinds;

      tally->first_slot[i] = shares ? tally->first_slot[i - 1] : (guint32) tally->kinds.len;
      for (guint32 j = 0; !shares && j < track->n_kinds; j++)
        if (tally->kinds.len >= TRC_NONE || !trc_vec_push (&tally->kinds, &track->kinds[j]))
          return trc_fail_memory (error);
    }
  tally->n_slots = tally->kinds.len;
  return TRUE;
}

void
trc_tally_clear (TrcTally *tally)
{
  for (guint i = 0; tally->sums != NULL && i < trc_count_workers (); i++)
    {
      g_free (tally->sums[i].totals);
      trc_vec_clear (&tally->sums[i].used);
    }
  g_clear_pointer (&tally->sums, g_free);
  g_clear_pointer (&tally->first_slot, g_free);
  trc_vec_clear (&tally->kinds);
}

guint32
trc_tally_name_slot (const TrcTally *tally, guint32 slot, TrcGrouping by, TrcStrings *names)
{
  g_autofree char *group = tally->facts != NULL
                               ? trc_op_dup_group (tally->facts, &tally->facts->ops.data[slot], by)
                               : NULL;

  return trc_strings_add_text (names, group != NULL ? group : tally->kinds.data[slot]->name);
}
