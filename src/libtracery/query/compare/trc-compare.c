/* SPDX-License-Identifier: MIT */

#include "trc-compare.h"

#include "analysis/trc-analysis.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A change within this many standard errors could well be chance. */
#define NOISE_LIMIT 2

void
trc_side_clear (TrcSide *side)
{
  trc_vec_clear (&side->costs);
}

static gboolean
add_cost (TrcSide *side, guint32 name, gint64 cost, GError **error)
{
  if (!trc_vec_extend (&side->costs, (gsize) name + 1))
    return trc_fail_memory (error);

  side->costs.data[name].is_present = TRUE;
  side->costs.data[name].total = trc_add (side->costs.data[name].total, cost);
  return TRUE;
}

gboolean
trc_side_add (TrcSide *side, const char *name, gint64 cost, GError **error)
{
  return add_cost (side, trc_strings_add_text (side->names, name), cost, error);
}

static gsize
measure_stem (const char *name)
{
  gsize length = strlen (name), stem = length;

  while (stem > 0 && g_ascii_isdigit (name[stem - 1]))
    stem--;
  return stem > 1 && stem < length && (name[stem - 1] == '.' || name[stem - 1] == '_') ? stem - 1
                                                                                       : length;
}

/* Where ops of several modules share a name, the costliest speaks for it. */
static gboolean
add_keys (TrcSide *side,
          TrcModel *model,
          const TrcFilter *filter,
          GCancellable *cancellable,
          GError **error)
{
  g_autofree gint64 *highest = trc_new0 (gint64, side->costs.len);
  g_auto (TrcTally) tally = { 0 };

  if (highest == NULL)
    return trc_fail_memory (error);
  if (!trc_tally_init (&tally, model, TRUE, cancellable, error) ||
      !trc_tally_run (&tally, filter, cancellable, error))
    return FALSE;

  TRC_VEC_FOREACH (slot, &tally.sums->used)
    {
      const TrcStacks *stacks = tally.facts->stacks;
      const TrcOp *op = &tally.facts->ops.data[*slot];
      const char *name = trc_stacks_text (stacks, op->name),
                 *path = trc_stacks_text (stacks, op->path);
      g_autofree char *file =
          g_path_get_basename (trc_stacks_text (stacks, stacks->frames.data[op->frame].file));
      guint32 id = trc_strings_find (side->names, name);
      TrcCost *cost;

      if (id >= side->costs.len || tally.sums->totals[*slot].self_ps < highest[id] ||
          (op->path == 0 && op->frame == 0 && op->instruction == 0))
        continue;
      highest[id] = tally.sums->totals[*slot].self_ps;
      cost = &side->costs.data[id];
      cost->keys[0] = trc_strings_printf (side->names, "%.*s\n%s\n%s:%u", (int) measure_stem (name),
                                          name, path, file, stacks->frames.data[op->frame].line);
      cost->keys[1] =
          trc_strings_printf (side->names, "%.*s\n%s", (int) measure_stem (name), name, path);
      cost->scope = trc_strings_add_text (side->names, path);
    }
  return TRUE;
}

typedef struct
{
  TrcIds slot_names;      /* the id of each slot's name, plus 1 */
  TRC_VEC (gint64) costs; /* of the step in hand, by name */
} StepSums;

static gboolean
add_step (TrcSide *side, const TrcTally *tally, TrcGrouping by, StepSums *step, GError **error)
{
  if (!trc_vec_extend (&step->slot_names, tally->n_slots))
    return trc_fail_memory (error);

  TRC_VEC_FOREACH (slot, &tally->sums->used)
    {
      guint32 *name = &step->slot_names.data[*slot];

      if (*name == 0)
        *name = trc_tally_name_slot (tally, *slot, by, side->names) + 1;
      if (!trc_vec_extend (&step->costs, *name))
        return trc_fail_memory (error);
      step->costs.data[*name - 1] =
          trc_add (step->costs.data[*name - 1], tally->sums->totals[*slot].self_ps);
    }
  TRC_VEC_FOREACH (slot, &tally->sums->used)
    {
      guint32 name = step->slot_names.data[*slot] - 1;

      if (!add_cost (side, name, step->costs.data[name], error))
        return FALSE;
      side->costs.data[name].squares +=
          (double) step->costs.data[name] * (double) step->costs.data[name];
      step->costs.data[name] = 0;
    }
  return TRUE;
}

/* A step lasts until the next begins, and the first and last reach to the ends,
 * so that work which lags behind its step is not lost. */
gboolean
trc_side_measure (TrcSide *side,
                  TrcModel *model,
                  TrcGrouping by,
                  const TrcFilter *filter,
                  const gint64 *step_starts,
                  gsize n_steps,
                  GCancellable *cancellable,
                  GError **error)
{
  g_auto (TrcTally) tally = { 0 };
  gboolean done = trc_tally_init (&tally, model, by != TRC_BY_NAME, cancellable, error);
  StepSums step = { 0 };

  side->n_steps = n_steps;
  for (gsize i = 0; done && i < MAX (n_steps, 1); i++)
    {
      TrcFilter part = *filter;

      part.start_ps = i > 0 ? step_starts[i] : part.start_ps;
      part.end_ps = i + 1 < n_steps ? step_starts[i + 1] : part.end_ps;
      done = trc_tally_run (&tally, &part, cancellable, error) &&
             add_step (side, &tally, by, &step, error);
    }
  trc_vec_clear (&step.slot_names);
  trc_vec_clear (&step.costs);
  return done && (by != TRC_BY_NAME || add_keys (side, model, filter, cancellable, error)) &&
         trc_strings_check (side->names, error);
}

static gint64
per_step (const TrcSide *side, gint64 total)
{
  return total / (gint64) MAX (side->n_steps, 1);
}

typedef TRC_VEC (gint64) Starts;

/* Those of the first host that has any. A part that is a range of time has none. */
static gboolean
find_steps (const TrcPart *part,
            Starts *starts,
            gint64 *mean_ps,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (TrcModel) model = NULL;

  if (part->filter->start_ps != G_MININT64 || part->filter->end_ps != G_MAXINT64)
    return TRUE;
  if ((model = trc_analyse (part->model, cancellable, error)) == NULL)
    return FALSE;

  TRC_VEC_FOREACH (step, &model->analysis->steps)
    {
      if (step->host != model->analysis->steps.data->host)
        break;
      if (!trc_vec_push (starts, step->start_ps))
        return trc_fail_memory (error);
      *mean_ps = trc_add (*mean_ps, step->end_ps - step->start_ps);
    }
  *mean_ps /= (gint64) MAX (starts->len, 1);
  return TRUE;
}

gboolean
trc_sides_measure (TrcSide *before,
                   TrcSide *after,
                   const TrcPart parts[2],
                   TrcGrouping by,
                   GCancellable *cancellable,
                   GError **error)
{
  trc_autovec Starts first = { 0 };
  trc_autovec Starts second = { 0 };

  if (!find_steps (&parts[0], &first, &before->mean_step_ps, cancellable, error) ||
      (first.len > 0 && !find_steps (&parts[1], &second, &after->mean_step_ps, cancellable, error)))
    return FALSE;
  if (second.len == 0)
    {
      first.len = 0;
      before->mean_step_ps = 0;
    }

  if (!trc_side_measure (before, parts[0].model, by, parts[0].filter, first.data, first.len,
                         cancellable, error) ||
      !trc_side_measure (after, parts[1].model, by, parts[1].filter, second.data, second.len,
                         cancellable, error))
    return FALSE;
  return by == TRC_BY_NAME || before->costs.len > 0 || after->costs.len > 0 ||
         trc_fail (error, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("Neither side has ops, so they can be compared only by name"));
}

gint64
trc_side_sum (const TrcSide *side)
{
  gint64 sum = 0;

  TRC_VEC_FOREACH (cost, &side->costs)
    sum = trc_add (sum, cost->total);
  return per_step (side, sum);
}

typedef struct
{
  const TrcSide *sides[2];
  guint32 *partners[2]; /* by name; TRC_NONE until it is paired */
  guint pass;
} Pairing;

typedef struct
{
  guint32 key;
  guint32 side;
  guint32 name;
} Candidate;

static int
compare_candidates (const void *a, const void *b, void *names)
{
  const Candidate *first = a, *second = b;

  if (first->key != second->key || first->side != second->side)
    return TRC_COMPARE (trc_pair (first->key, first->side), trc_pair (second->key, second->side));
  return strverscmp (trc_strings_get (names, first->name), trc_strings_get (names, second->name));
}

static void
pair (Pairing *pairing, guint32 before, guint32 after)
{
  pairing->partners[0][before] = after;
  pairing->partners[1][after] = before;
}

/* Numbers shift between builds but keep their order. So where both sides have
 * as many ops of one key, they pair up in order; else only equal names do. */
static void
pair_group (Pairing *pairing, const Candidate *first, const Candidate *middle, const Candidate *end)
{
  const TrcSide *after = pairing->sides[1];

  for (const Candidate *candidate = first; candidate < middle; candidate++)
    if (middle - first == end - middle)
      pair (pairing, candidate->name, middle[candidate - first].name);
    else if (candidate->name < after->costs.len &&
             after->costs.data[candidate->name].keys[pairing->pass] == candidate->key &&
             pairing->partners[1][candidate->name] == TRC_NONE)
      pair (pairing, candidate->name, candidate->name);
}

static gboolean
pair_by_key (Pairing *pairing)
{
  trc_autovec TRC_VEC (Candidate) candidates = { 0 };

  for (guint32 side = 0; side < 2; side++)
    for (guint32 name = 0; name < pairing->sides[side]->costs.len; name++)
      {
        guint32 key = pairing->sides[side]->costs.data[name].keys[pairing->pass];

        if (key != 0 && pairing->partners[side][name] == TRC_NONE &&
            !trc_vec_push (&candidates, (Candidate){ key, side, name }))
          return FALSE;
      }
  if (candidates.len == 0)
    return TRUE;

  qsort_r (candidates.data, candidates.len, sizeof (Candidate), compare_candidates,
           pairing->sides[0]->names);
  for (const Candidate *first = candidates.data, *middle, *end;
       first < candidates.data + candidates.len; first = end)
    {
      for (middle = end = first; end < candidates.data + candidates.len && end->key == first->key;
           end++)
        middle += end->side == 0;
      pair_group (pairing, first, middle, end);
    }
  return TRUE;
}

static gboolean
pair_all (Pairing *pairing)
{
  const TrcSide *before = pairing->sides[0], *after = pairing->sides[1];

  for (guint side = 0; side < 2; side++)
    {
      if (pairing->partners[side] == NULL)
        return FALSE;
      memset (pairing->partners[side], 0xff, pairing->sides[side]->costs.len * sizeof (guint32));
    }
  /* The second pass finds ops whose line has moved. */
  for (pairing->pass = 0; pairing->pass < 2; pairing->pass++)
    if (!pair_by_key (pairing))
      return FALSE;

  /* Two ops of different scopes share a name only by chance. */
  for (guint32 name = 0; name < MIN (before->costs.len, after->costs.len); name++)
    {
      const TrcCost *first = &before->costs.data[name], *second = &after->costs.data[name];

      if (first->is_present && second->is_present && pairing->partners[0][name] == TRC_NONE &&
          pairing->partners[1][name] == TRC_NONE &&
          (first->scope == second->scope || first->scope == 0 || second->scope == 0))
        pair (pairing, name, name);
    }
  return TRUE;
}

static double
find_variance (const TrcSide *side, const TrcCost *cost)
{
  double count = (double) side->n_steps;

  return side->n_steps > 1
             ? MAX (0, (cost->squares - (double) cost->total * (double) cost->total / count) /
                           (count - 1))
             : 0;
}

static void
add_row (TrcTable *table,
         const Pairing *pairing,
         guint32 before_name,
         guint32 after_name,
         const char *unit)
{
  static const TrcCost absent = { 0 };
  const TrcSide *before = pairing->sides[0], *after = pairing->sides[1];
  const TrcCost *first = before_name != TRC_NONE ? &before->costs.data[before_name] : &absent;
  const TrcCost *second = after_name != TRC_NONE ? &after->costs.data[after_name] : &absent;
  gint64 old_cost = per_step (before, first->total), new_cost = per_step (after, second->total),
         change = trc_add (new_cost, -old_cost);
  gboolean has_spread = before->n_steps > 1 && after->n_steps > 1;
  double error = has_spread ? sqrt (find_variance (before, first) / (double) before->n_steps +
                                    find_variance (after, second) / (double) after->n_steps)
                            : 0;
  guint32 scope = second->is_present ? second->scope : first->scope;

  trc_table_add_text (
      table, trc_strings_get (after->names, after_name != TRC_NONE ? after_name : before_name));
  trc_table_add_integer (table, old_cost);
  trc_table_add_integer (table, new_cost);
  trc_table_add_integer (table, change);
  trc_table_add_real (table, old_cost != 0 ? (double) change / fabs ((double) old_cost) : NAN);
  trc_table_add_known (table, has_spread, (gint64) MIN (NOISE_LIMIT * error, 9e18));
  trc_table_add_text (table, !has_spread || change == 0                      ? NULL
                             : fabs ((double) change) <= NOISE_LIMIT * error ? _ ("within noise")
                             : change > 0                                    ? _ ("slower")
                                                                             : _ ("faster"));
  trc_table_add_known (table, has_spread,
                       (gint64) MIN (sqrt (find_variance (before, first)), 9e18));
  trc_table_add_known (table, has_spread,
                       (gint64) MIN (sqrt (find_variance (after, second)), 9e18));
  trc_table_add_text (table, before_name != TRC_NONE ? trc_strings_get (before->names, before_name)
                                                     : NULL);
  trc_table_add_text (table, scope != 0 ? trc_strings_get (before->names, scope) : NULL);
  trc_table_add_text (table, unit);
  trc_table_add_boolean (table, after->n_steps > 0);
  trc_table_add_integer (table, ABS (change));
}

TrcTable *
trc_compare_sides (const TrcSide *before,
                   const TrcSide *after,
                   const char *title,
                   const char *unit,
                   GError **error)
{
  g_autofree guint32 *after_of = trc_new (guint32, before->costs.len);
  g_autofree guint32 *before_of = trc_new (guint32, after->costs.len);
  gboolean has_spread = before->n_steps > 1 && after->n_steps > 1;
  Pairing pairing = { { before, after }, { after_of, before_of } };
  TrcTable *table;

  if (!pair_all (&pairing))
    {
      trc_set_memory_error (error);
      return NULL;
    }

  table = trc_table_new ();
  trc_table_add_column (table, "name", title, TRC_UNIT_TEXT);
  trc_table_add_column (table, "before", _ ("Before"), unit);
  trc_table_add_column (table, "after", _ ("After"), unit);
  trc_table_add_column (table, "change", _ ("Change"), unit);
  trc_table_add_column (table, "ratio", _ ("Relative"), TRC_UNIT_SHARE);
  trc_table_add_column (table, "noise", has_spread ? _ ("Noise ±") : NULL, unit);
  trc_table_add_column (table, "verdict", has_spread ? _ ("Verdict") : NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "before_spread", NULL, unit);
  trc_table_add_column (table, "after_spread", NULL, unit);
  trc_table_add_column (table, "before_name", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "scope", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "unit", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "per_step", NULL, TRC_UNIT_PLAIN);
  trc_table_add_column (table, "magnitude", NULL, unit);

  for (guint32 name = 0; name < before->costs.len; name++)
    if (before->costs.data[name].is_present)
      add_row (table, &pairing, name, after_of[name], unit);
  for (guint32 name = 0; name < after->costs.len; name++)
    if (after->costs.data[name].is_present && before_of[name] == TRC_NONE)
      add_row (table, &pairing, TRC_NONE, name, unit);
  if ((table = trc_table_finish (table, "magnitude", error)) != NULL)
    trc_table_drop_last_column (table);
  return table;
}
