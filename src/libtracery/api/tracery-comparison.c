/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

#include "query/compare/trc-compare.h"

#include <glib/gi18n-lib.h>

enum
{
  BEFORE,
  AFTER
};

/**
 * TraceryComparison:
 *
 * What changed between two captures, two profiles, or two parts of one.
 *
 * It compares self time, or a profile's self weight. Where both sides are
 * whole captures with steps, every figure is the mean per step.
 */
struct _TraceryComparison
{
  GObject parent_instance;
  TraceryTable *table;
  char *unit;
  gint64 totals[2];
  gint64 steps_ps[2];
  gint64 periods_ps[2];
  guint n_steps[2];
  gboolean is_narrowed;
  double growth;
};

G_DEFINE_FINAL_TYPE (TraceryComparison, tracery_comparison, G_TYPE_OBJECT)

static void
tracery_comparison_finalize (GObject *object)
{
  TraceryComparison *self = TRACERY_COMPARISON (object);

  g_clear_object (&self->table);
  g_free (self->unit);

  G_OBJECT_CLASS (tracery_comparison_parent_class)->finalize (object);
}

static void
tracery_comparison_class_init (TraceryComparisonClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryComparison:table:
     *
     * The rows, with the largest change first.
     */
    TRC_OBJECT ("table", tracery_table_get_type, tracery_comparison_get_table),
    /**
     * TraceryComparison:unit:
     *
     * What the figures measure.
     */
    TRC_VALUE ("unit", STRING, tracery_comparison_get_unit),
    /**
     * TraceryComparison:per-step:
     *
     * Whether the figures are means per step.
     */
    TRC_VALUE ("per-step", BOOLEAN, tracery_comparison_get_per_step),
    /**
     * TraceryComparison:total-before:
     *
     * The sum of all rows before.
     */
    TRC_VALUE ("total-before", INT64, tracery_comparison_get_total_before),
    /**
     * TraceryComparison:total-after:
     *
     * The sum of all rows after.
     */
    TRC_VALUE ("total-after", INT64, tracery_comparison_get_total_after),
    /**
     * TraceryComparison:mean-step-before:
     *
     * The mean step before, in picoseconds, or 0.
     */
    TRC_VALUE ("mean-step-before", INT64, tracery_comparison_get_mean_step_before),
    /**
     * TraceryComparison:mean-step-after:
     *
     * The mean step after, in picoseconds, or 0.
     */
    TRC_VALUE ("mean-step-after", INT64, tracery_comparison_get_mean_step_after),
    /**
     * TraceryComparison:n-steps-before:
     *
     * What the earlier figures were divided by.
     */
    TRC_VALUE ("n-steps-before", UINT, tracery_comparison_get_n_steps_before),
    /**
     * TraceryComparison:n-steps-after:
     *
     * What the later figures were divided by.
     */
    TRC_VALUE ("n-steps-after", UINT, tracery_comparison_get_n_steps_after),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_comparison_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_comparison_init (TraceryComparison *self)
{
  self->table = trc_table_wrap (trc_table_new ());
  self->unit = g_strdup (TRC_UNIT_DURATION);
}

/**
 * tracery_comparison_get_table:
 * @self: a comparison
 *
 * Gets the rows, with the largest change first.
 *
 * Returns: (transfer none): `name`, `before`, `after`, `change`, `ratio`,
 *   `before_name`, `scope`, `unit` and `per_step`; with several steps on each
 *   side, also `noise`, `verdict`, `before_spread` and `after_spread`
 */
TraceryTable *
tracery_comparison_get_table (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), NULL);

  return self->table;
}

/**
 * tracery_comparison_get_unit:
 * @self: a comparison
 *
 * Gets what the figures measure, such as `picoseconds`.
 *
 * Returns: the unit
 */
const char *
tracery_comparison_get_unit (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), NULL);

  return self->unit;
}

/**
 * tracery_comparison_get_per_step:
 * @self: a comparison
 *
 * Gets whether the figures are means per step.
 *
 * Returns: whether they are
 */
gboolean
tracery_comparison_get_per_step (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), FALSE);

  return self->n_steps[AFTER] > 0;
}

/**
 * tracery_comparison_get_total_before:
 * @self: a comparison
 *
 * Gets the sum of all rows before.
 *
 * Returns: the sum
 */
gint64
tracery_comparison_get_total_before (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->totals[BEFORE];
}

/**
 * tracery_comparison_get_total_after:
 * @self: a comparison
 *
 * Gets the sum of all rows after.
 *
 * Returns: the sum
 */
gint64
tracery_comparison_get_total_after (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->totals[AFTER];
}

/**
 * tracery_comparison_get_mean_step_before:
 * @self: a comparison
 *
 * Gets the mean duration of a step before.
 *
 * Returns: picoseconds, or 0 unless the figures are per step
 */
gint64
tracery_comparison_get_mean_step_before (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->steps_ps[BEFORE];
}

/**
 * tracery_comparison_get_mean_step_after:
 * @self: a comparison
 *
 * Gets the mean duration of a step after.
 *
 * Returns: picoseconds, or 0 unless the figures are per step
 */
gint64
tracery_comparison_get_mean_step_after (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->steps_ps[AFTER];
}

/**
 * tracery_comparison_get_n_steps_before:
 * @self: a comparison
 *
 * Gets what the earlier figures were divided by.
 *
 * Returns: the number of steps, or 1 unless the figures are per step
 */
guint
tracery_comparison_get_n_steps_before (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 1);

  return MAX (self->n_steps[BEFORE], 1);
}

/**
 * tracery_comparison_get_n_steps_after:
 * @self: a comparison
 *
 * Gets what the later figures were divided by.
 *
 * Returns: the number of steps, or 1 unless the figures are per step
 */
guint
tracery_comparison_get_n_steps_after (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 1);

  return MAX (self->n_steps[AFTER], 1);
}

/**
 * tracery_comparison_get_period_before:
 * @self: a comparison
 *
 * Gets the mean time from one step to the next before, with what lies between
 * the steps.
 *
 * Returns: picoseconds, or 0 unless the figures are per step
 *
 * Since: 1.1
 */
gint64
tracery_comparison_get_period_before (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->periods_ps[BEFORE];
}

/**
 * tracery_comparison_get_period_after:
 * @self: a comparison
 *
 * Gets the mean time from one step to the next after, with what lies between
 * the steps.
 *
 * Returns: picoseconds, or 0 unless the figures are per step
 *
 * Since: 1.1
 */
gint64
tracery_comparison_get_period_after (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->periods_ps[AFTER];
}

/**
 * tracery_comparison_get_growth:
 * @self: a comparison
 *
 * Gets the one figure that says whether things got worse.
 *
 * With steps, it is the growth of the mean step, or of the time from one step
 * to the next if that grew more. Without steps, or where a filter picks some
 * events, it is the growth of the sum of all rows.
 *
 * Returns: 0 for no change, 1 for twice as much, and -0.5 for half
 *
 * Since: 1.1
 */
double
tracery_comparison_get_growth (TraceryComparison *self)
{
  g_return_val_if_fail (TRACERY_IS_COMPARISON (self), 0);

  return self->growth;
}

static gboolean
finish (TraceryComparison *self,
        const TrcSide *before,
        const TrcSide *after,
        TraceryGrouping by,
        GError **error)
{
  const char *titles[] = { _ ("Name"), _ ("Scope"), _ ("Line"), _ ("Category") };

  self->totals[BEFORE] = trc_side_sum (before);
  self->totals[AFTER] = trc_side_sum (after);
  self->n_steps[BEFORE] = (guint) before->n_steps;
  self->n_steps[AFTER] = (guint) after->n_steps;
  self->steps_ps[BEFORE] = before->mean_step_ps;
  self->steps_ps[AFTER] = after->mean_step_ps;
  self->periods_ps[BEFORE] = before->period_ps;
  self->periods_ps[AFTER] = after->period_ps;
  self->growth = trc_sides_get_growth (before, after, self->is_narrowed);

  g_object_unref (self->table);
  self->table = trc_table_wrap (trc_compare_sides (before, after, titles[by], self->unit, error));
  return self->table != NULL;
}

static gboolean
read_tree (TrcSide *side,
           TraceryCallTree *tree,
           TraceryGrouping by,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (TraceryTable) table =
      (by == TRACERY_GROUPING_LINE ? tracery_call_tree_list_lines
                                   : tracery_call_tree_list_functions) (tree, cancellable, error);

  for (guint i = 0; table != NULL && i < g_list_model_get_n_items (G_LIST_MODEL (table)); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (G_LIST_MODEL (table), i);

      if (tracery_row_get_integer (row, "self") != 0 &&
          !trc_side_add (side, tracery_row_get_string (row, "name"),
                         tracery_row_get_integer (row, "self"), error))
        return FALSE;
    }
  return table != NULL;
}

static gboolean
compare_trees (TraceryComparison *self,
               TraceryCallTree *before,
               TraceryCallTree *after,
               TraceryGrouping by,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TrcStrings) names = trc_strings_new ();
  g_auto (TrcSide) first = { names };
  g_auto (TrcSide) second = { names };

  if (by != TRACERY_GROUPING_NAME && by != TRACERY_GROUPING_LINE)
    return trc_fail (error, G_IO_ERROR_NOT_SUPPORTED,
                     _ ("Profiles have no scopes or categories. Compare them by name or by line"));
  if (!g_str_equal (tracery_call_tree_get_unit (before), tracery_call_tree_get_unit (after)))
    return trc_fail (error, G_IO_ERROR_NOT_SUPPORTED,
                     _ ("The two cannot be compared: one measures %s and the other %s"),
                     tracery_call_tree_get_unit (before), tracery_call_tree_get_unit (after));

  g_free (self->unit);
  self->unit = g_strdup (tracery_call_tree_get_unit (after));
  return read_tree (&first, before, by, cancellable, error) &&
         read_tree (&second, after, by, cancellable, error) &&
         finish (self, &first, &second, by, error);
}

/**
 * tracery_comparison_new_for_trees:
 * @before: the earlier tree
 * @after: the later tree, in the same unit
 * @by: by name or by line
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Compares two call trees.
 *
 * Returns: (transfer full): the comparison
 */
TraceryComparison *
tracery_comparison_new_for_trees (TraceryCallTree *before,
                                  TraceryCallTree *after,
                                  TraceryGrouping by,
                                  GCancellable *cancellable,
                                  GError **error)
{
  g_autoptr (TraceryComparison) self = g_object_new (TRACERY_TYPE_COMPARISON, NULL);

  g_return_val_if_fail (TRACERY_IS_CALL_TREE (before) && TRACERY_IS_CALL_TREE (after), NULL);

  return compare_trees (self, before, after, by, cancellable, error) ? g_steal_pointer (&self)
                                                                     : NULL;
}

typedef struct
{
  TraceryDocument *document;
  TraceryFilter *filter;
} Part;

static gboolean
compare_profiles (TraceryComparison *self,
                  const Part *parts,
                  TraceryGrouping by,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (TraceryProfile) after =
      tracery_document_find_profile (parts[AFTER].document, NULL, error);
  g_autofree char *type = after != NULL ? g_strconcat (tracery_profile_get_sample_type (after), "/",
                                                       tracery_profile_get_unit (after), NULL)
                                        : NULL;
  g_autoptr (TraceryProfile) before = NULL;
  g_autoptr (TraceryCallTree) first = NULL;
  g_autoptr (TraceryCallTree) second = NULL;

  if (after == NULL)
    return FALSE;
  if ((before = tracery_document_find_profile (parts[BEFORE].document, type, NULL)) == NULL)
    return trc_fail (error, G_IO_ERROR_NOT_SUPPORTED,
                     _ ("The two cannot be compared: only the later profile measures %s"), type);

  return (first = tracery_profile_compute_call_tree (before, NULL, parts[BEFORE].filter,
                                                     cancellable, error)) != NULL &&
         (second = tracery_profile_compute_call_tree (after, NULL, parts[AFTER].filter, cancellable,
                                                      error)) != NULL &&
         compare_trees (self, first, second, by, cancellable, error);
}

static gboolean
compare_captures (TraceryComparison *self,
                  const Part *parts,
                  TraceryGrouping by,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (TrcStrings) names = trc_strings_new ();
  g_auto (TrcSide) before = { names };
  g_auto (TrcSide) after = { names };
  const TrcPart captures[] = {
    { trc_document_get_model (parts[BEFORE].document), trc_filter_get (parts[BEFORE].filter) },
    { trc_document_get_model (parts[AFTER].document), trc_filter_get (parts[AFTER].filter) },
  };

  if (!trc_sides_measure (&before, &after, captures, (TrcGrouping) by, cancellable, error))
    return FALSE;

  self->is_narrowed =
      trc_filter_narrows (captures[BEFORE].filter) || trc_filter_narrows (captures[AFTER].filter);
  return finish (self, &before, &after, by, error);
}

static gboolean
is_profile (TraceryDocument *document)
{
  return tracery_document_get_content (document) == TRACERY_CONTENT_SAMPLES;
}

static gboolean
compare (TraceryComparison *self,
         const Part *parts,
         TraceryGrouping by,
         GCancellable *cancellable,
         GError **error)
{
  for (guint i = BEFORE; i <= AFTER; i++)
    if (!is_profile (parts[i].document) &&
        trc_document_get_model (parts[i].document)->store->tracks.len == 0)
      return trc_fail (
          error, G_IO_ERROR_NOT_SUPPORTED,
          _ ("The two cannot be compared: one of them has neither events nor samples"));
  if (is_profile (parts[BEFORE].document) != is_profile (parts[AFTER].document))
    return trc_fail (
        error, G_IO_ERROR_NOT_SUPPORTED,
        _ ("The two cannot be compared: one is a capture of events and the other a profile of samples"));

  return (is_profile (parts[AFTER].document) ? compare_profiles : compare_captures) (
      self, parts, by, cancellable, error);
}

/**
 * tracery_comparison_new:
 * @before: the earlier document
 * @before_filter: (nullable): the part of it to compare
 * @after: the later document, which may be the same one
 * @after_filter: (nullable): the part of it to compare
 * @by: what to group by
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Compares two documents. Ops are matched by scope and source line as well as
 * by name, because the compiler's numbers shift between builds. Profiles are
 * compared in the later one's default sample type.
 *
 * Returns: (transfer full): the comparison
 */
TraceryComparison *
tracery_comparison_new (TraceryDocument *before,
                        TraceryFilter *before_filter,
                        TraceryDocument *after,
                        TraceryFilter *after_filter,
                        TraceryGrouping by,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (TraceryComparison) self = g_object_new (TRACERY_TYPE_COMPARISON, NULL);
  const Part parts[] = { { before, before_filter }, { after, after_filter } };

  g_return_val_if_fail (TRACERY_IS_DOCUMENT (before) && TRACERY_IS_DOCUMENT (after) &&
                            (guint) by <= TRACERY_GROUPING_CATEGORY,
                        NULL);

  return compare (self, parts, by, cancellable, error) ? g_steal_pointer (&self) : NULL;
}
