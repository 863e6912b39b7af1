/* SPDX-License-Identifier: MIT */

/* Pairs the names of two sides, and lists what changed. */

#include "trc-compare.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A change within this many standard errors could well be chance. */
#define NOISE_LIMIT 2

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

static const char *
judge (gint64 change, double noise)
{
  if (change == 0)
    return NULL;
  if (fabs ((double) change) <= noise)
    return N_ ("within noise");

  return change > 0 ? N_ ("slower") : N_ ("faster");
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
  gint64 old_cost = trc_side_per_step (before, first->total),
         new_cost = trc_side_per_step (after, second->total),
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
  trc_table_add_word (table, has_spread ? judge (change, NOISE_LIMIT * error) : NULL);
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
