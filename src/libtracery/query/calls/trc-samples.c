/* SPDX-License-Identifier: MIT */

#include "trc-samples.h"

#include <glib/gi18n-lib.h>

/* A filter, worked out for one profile. */
typedef struct
{
  const TrcStore *store;
  const TrcProfile *profile;
  guint8 *sets;   /* whether each label set is left out; NULL for none */
  guint8 *stacks; /* whether each stack is selected; NULL for all */
  gboolean has_range;
  gint64 start_ps, end_ps;
} Choice;

static void
choice_clear (Choice *choice)
{
  g_free (choice->sets);
  g_free (choice->stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Choice, choice_clear)

/* For each label set, its value for a key, or 0. */
static guint32 *
find_values (const TrcStore *store, const char *key, GError **error)
{
  const TrcProfiles *profiles = &store->profiles;
  g_autofree guint32 *values = trc_new0 (guint32, trc_labels_count (profiles));
  guint32 id = trc_strings_find (store->strings, key);
  gboolean is_known = FALSE;

  for (guint32 set = 1; values != NULL && set < trc_labels_count (profiles); set++)
    {
      values[set] = trc_labels_key (profiles, set) == id
                        ? trc_labels_value (profiles, set)
                        : values[trc_labels_parent (profiles, set)];
      is_known |= values[set] != 0;
    }
  if (values == NULL)
    trc_set_memory_error (error);
  else if (!is_known)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("No sample has a label or attribute “%s”"), key);
  return is_known ? g_steal_pointer (&values) : NULL;
}

/* Leaves out the sets that have none of the values asked for with `key`. */
static gboolean
choose_by_key (Choice *choice, const GPtrArray *labels, const char *key, GError **error)
{
  const TrcStore *store = choice->store;
  g_autofree guint32 *values = find_values (store, key, error);
  g_auto (TrcIndex) wanted = { 0 };

  if (values == NULL)
    return FALSE;
  for (guint i = 0; i < labels->len; i += 2)
    if (g_str_equal (labels->pdata[i], key) &&
        trc_index_add (&wanted, trc_strings_find (store->strings, labels->pdata[i + 1])) ==
            TRC_NONE)
      return trc_fail_memory (error);
  for (guint32 set = 0; set < trc_labels_count (&store->profiles); set++)
    choice->sets[set] |= trc_index_find (&wanted, values[set]) == TRC_NONE;
  return TRUE;
}

static gboolean
choose_stacks (Choice *choice, const TrcFilter *filter, GError **error)
{
  const TrcStacks *stacks = choice->store->stacks;
  g_auto (TrcFunctions) functions = { 0 };
  g_autofree guint8 *frames = NULL;

  if (!trc_functions_init (&functions, stacks, error))
    return FALSE;
  frames = trc_functions_match_frames (&functions, stacks, filter);
  return (choice->stacks = trc_stacks_match (stacks, frames)) != NULL || trc_fail_memory (error);
}

static gboolean
choice_init (Choice *choice,
             const TrcStore *store,
             const TrcProfile *profile,
             const TrcFilter *filter,
             GError **error)
{
  *choice = (Choice){ store, profile, .start_ps = filter->start_ps, .end_ps = filter->end_ps,
                      .has_range = filter->start_ps != G_MININT64 || filter->end_ps != G_MAXINT64 };

  if (filter->device != NULL || filter->track != NULL || filter->tracks != NULL ||
      filter->scope != NULL || filter->category != NULL)
    return trc_fail (
        error, G_IO_ERROR_INVALID_ARGUMENT,
        _ ("A profile has no devices, tracks, scopes or categories. Select its samples by a label, such as thread.name"));
  if (choice->has_range && profile->times_ns.len == 0)
    return trc_fail (error, G_IO_ERROR_INVALID_ARGUMENT,
                     _ ("These samples have no timestamps, so they cannot be selected by time"));

  if (filter->labels != NULL &&
      (choice->sets = trc_new0 (guint8, trc_labels_count (&store->profiles))) == NULL)
    return trc_fail_memory (error);
  for (guint i = 0; filter->labels != NULL && i < filter->labels->len; i += 2)
    if (!choose_by_key (choice, filter->labels, filter->labels->pdata[i], error))
      return FALSE;
  return !trc_filter_selects_frames (filter) || choose_stacks (choice, filter, error);
}

static inline gboolean
choice_has (const Choice *choice, gsize position)
{
  const TrcSample *sample = &choice->profile->samples.data[position];

  if (choice->has_range)
    {
      gint64 time_ns = trc_profile_time_ns (choice->profile, position),
             time_ps = trc_store_sample_time_ps (choice->store, time_ns);

      if (time_ns == 0 || time_ps < choice->start_ps || time_ps >= choice->end_ps)
        return FALSE;
    }
  return (choice->sets == NULL || !choice->sets[sample->labels]) &&
         (choice->stacks == NULL || choice->stacks[sample->stack]);
}

/* In the difference of two profiles, pprof marks the samples of the first, and shares are of those.
 * 0 for any other. */
static gint64
sum_base (const Choice *choice)
{
  g_autofree guint32 *is_base = trc_strings_find (choice->store->strings, "pprof::base") != TRC_NONE
                                    ? find_values (choice->store, "pprof::base", NULL)
                                    : NULL;
  gint64 sum = 0;

  for (gsize i = 0; is_base != NULL && i < choice->profile->samples.len; i++)
    if (is_base[choice->profile->samples.data[i].labels] != 0 && choice_has (choice, i))
      sum = trc_add (sum, choice->profile->samples.data[i].value);
  return ABS (sum);
}

typedef struct
{
  TrcTreeBuilder builder;
  const TrcStacks *from;
  const char *key;
  TrcIndex seen; /* pairs of a value and a stack, numbered as `copies` */
  TrcIds copies;
  TrcIds missing;
} Grouper;

static void
grouper_clear (Grouper *self)
{
  trc_tree_builder_clear (&self->builder);
  trc_index_clear (&self->seen);
  trc_vec_clear (&self->copies);
  trc_vec_clear (&self->missing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grouper, grouper_clear)

static guint32
add_group_frame (Grouper *self, guint32 value)
{
  TrcFrame frame = { .function =
                         trc_strings_printf (self->builder.stacks->strings, "%.1000s=%.4000s",
                                             self->key, trc_stacks_text (self->from, value)) };

  return trc_stacks_add_frame (self->builder.stacks, &frame);
}

/* Copies those of a sample's frames that its group does not have yet. */
static gboolean
add_to_group (Grouper *self,
              guint32 value,
              const TrcSample *sample,
              GCancellable *cancellable,
              GError **error)
{
  guint32 number, copy;

  for (guint32 node = sample->stack;
       (number = trc_index_find (&self->seen, trc_pair (value, node))) == TRC_NONE;
       node = trc_stacks_parent (self->from, node))
    {
      if (!trc_vec_push (&self->missing, node))
        return trc_fail_memory (error);
      if (node == 0)
        break;
    }

  for (copy = number != TRC_NONE ? self->copies.data[number] : 0; self->missing.len > 0;)
    {
      guint32 node = self->missing.data[--self->missing.len];

      copy = trc_stacks_push (self->builder.stacks, copy,
                              node != 0 ? trc_stacks_top (self->from, node)
                                        : add_group_frame (self, value));
      if (!trc_tree_builder_step (&self->builder, cancellable, error))
        return FALSE;
      if (!trc_vec_push (&self->copies, copy) ||
          trc_index_insert (&self->seen, trc_pair (value, node)) == TRC_NONE)
        return trc_fail_memory (error);
    }
  trc_tree_builder_add (&self->builder, copy, sample->value);
  return TRUE;
}

static TrcCallTree *
build_grouped (const Choice *choice, const char *key, GCancellable *cancellable, GError **error)
{
  const TrcStore *store = choice->store;
  const TrcProfile *profile = choice->profile;
  g_autofree guint32 *values = find_values (store, key, error);
  g_auto (Grouper) self = { { trc_stacks_new_with_frames (store->stacks) }, store->stacks, key };

  if (values == NULL)
    return NULL;
  for (gsize i = 0; i < profile->samples.len; i++)
    if (!trc_keep_going (cancellable, i, error) ||
        (choice_has (choice, i) && !add_to_group (&self, values[profile->samples.data[i].labels],
                                                  &profile->samples.data[i], cancellable, error)))
      return NULL;
  return trc_tree_builder_finish (&self.builder, trc_strings_get (store->strings, profile->type),
                                  trc_strings_get (store->strings, profile->unit),
                                  sum_base (choice), error);
}

TrcCallTree *
trc_samples_build_tree (const TrcStore *store,
                        const TrcProfile *profile,
                        const TrcFilter *filter,
                        const char *group_key,
                        GCancellable *cancellable,
                        GError **error)
{
  g_auto (Choice) choice = { 0 };
  g_autofree gint64 *self = NULL;

  if (!choice_init (&choice, store, profile, filter, error))
    return NULL;
  if (group_key != NULL)
    return build_grouped (&choice, group_key, cancellable, error);

  self = trc_new0 (gint64, trc_stacks_count (store->stacks));
  for (gsize i = 0; self != NULL && i < profile->samples.len; i++)
    {
      const TrcSample *sample = &profile->samples.data[i];

      if (!trc_keep_going (cancellable, i, error))
        return NULL;
      if (choice_has (&choice, i))
        self[sample->stack] = trc_add (self[sample->stack], sample->value);
    }
  return trc_call_tree_new (trc_stacks_ref (store->stacks), g_steal_pointer (&self),
                            trc_strings_get (store->strings, profile->type),
                            trc_strings_get (store->strings, profile->unit), sum_base (&choice),
                            error);
}

TrcTable *
trc_samples_list_labels (const TrcStore *store,
                         const TrcProfile *profile,
                         GCancellable *cancellable,
                         GError **error)
{
  const TrcProfiles *profiles = &store->profiles;
  g_autofree guint8 *used_sets = trc_new0 (guint8, trc_labels_count (profiles));
  g_autofree guint32 *n_values = trc_new0 (guint32, trc_strings_count (store->strings));
  g_autoptr (TrcTable) table = trc_table_new ();
  g_auto (TrcIndex) seen = { 0 };

  table->out_of_memory = used_sets == NULL || n_values == NULL;
  if (used_sets == NULL || n_values == NULL)
    return trc_table_finish (g_steal_pointer (&table), NULL, error);

  TRC_VEC_FOREACH (sample, &profile->samples)
    used_sets[sample->labels] = TRUE;
  for (guint32 set = trc_labels_count (profiles) - 1; set > 0; set--)
    {
      guint64 label = trc_pair (trc_labels_key (profiles, set), trc_labels_value (profiles, set));

      if (!trc_keep_going (cancellable, set, error))
        return NULL;
      used_sets[trc_labels_parent (profiles, set)] |= used_sets[set];
      if (!used_sets[set] || trc_index_find (&seen, label) != TRC_NONE)
        continue;
      table->out_of_memory |= trc_index_insert (&seen, label) == TRC_NONE;
      n_values[trc_labels_key (profiles, set)]++;
    }

  trc_table_add_column (table, "name", _ ("Label"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "n_values", _ ("Values"), TRC_UNIT_COUNT);
  for (guint32 key = 0; key < trc_strings_count (store->strings); key++)
    if (n_values[key] > 0)
      {
        trc_table_add_text (table, trc_strings_get (store->strings, key));
        trc_table_add_integer (table, n_values[key]);
      }
  return trc_table_finish (g_steal_pointer (&table), "n_values", error);
}

TrcTable *
trc_samples_list_values (const TrcStore *store,
                         const TrcProfile *profile,
                         const char *key,
                         const TrcFilter *filter,
                         GCancellable *cancellable,
                         GError **error)
{
  g_autofree guint32 *values = find_values (store, key, error);
  g_autofree gint64 *totals = trc_new0 (gint64, trc_strings_count (store->strings));
  g_auto (Choice) choice = { 0 };
  TrcTable *table;

  if (values == NULL || !choice_init (&choice, store, profile, filter, error))
    return NULL;
  for (gsize i = 0; totals != NULL && i < profile->samples.len; i++)
    {
      gint64 *total = &totals[values[profile->samples.data[i].labels]];

      if (!trc_keep_going (cancellable, i, error))
        return NULL;
      if (choice_has (&choice, i))
        *total = trc_add (*total, profile->samples.data[i].value);
    }

  table = trc_table_new ();
  table->out_of_memory = totals == NULL;
  trc_table_add_column (table, "name", _ ("Value"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "total", _ ("Total"),
                        trc_strings_get (store->strings, profile->unit));
  for (guint32 value = 0; totals != NULL && value < trc_strings_count (store->strings); value++)
    if (totals[value] != 0)
      {
        trc_table_add_text (table, trc_strings_get (store->strings, value));
        trc_table_add_integer (table, totals[value]);
      }
  return trc_table_finish (table, "total", error);
}

TrcTable *
trc_samples_bin (const TrcStore *store,
                 const TrcProfile *profile,
                 const TrcFilter *filter,
                 guint n_bins,
                 GCancellable *cancellable,
                 GError **error)
{
  gint64 start_ps = trc_store_sample_time_ps (store, store->profiles.first_ns);
  gint64 width_ps =
      (trc_store_sample_time_ps (store, store->profiles.last_ns) - start_ps) / n_bins + 1;
  g_autofree gint64 *totals = g_new0 (gint64, n_bins);
  g_auto (Choice) choice = { 0 };
  TrcTable *table;

  if (!choice_init (&choice, store, profile, filter, error))
    return NULL;
  for (gsize i = 0; i < profile->times_ns.len; i++)
    {
      if (!trc_keep_going (cancellable, i, error))
        return NULL;
      if (profile->times_ns.data[i] != 0 && choice_has (&choice, i))
        {
          gint64 *total =
              &totals[(trc_store_sample_time_ps (store, profile->times_ns.data[i]) - start_ps) /
                      width_ps];

          *total = trc_add (*total, profile->samples.data[i].value);
        }
    }

  table = trc_table_new ();
  trc_table_add_column (table, "from_ps", _ ("From"), TRC_UNIT_TIME);
  trc_table_add_column (table, "to_ps", _ ("To"), TRC_UNIT_TIME);
  trc_table_add_column (table, "total", _ ("Total"),
                        trc_strings_get (store->strings, profile->unit));
  for (gint64 bin = 0; profile->times_ns.len > 0 && bin < n_bins; bin++)
    {
      trc_table_add_integer (table, start_ps + bin * width_ps);
      trc_table_add_integer (table, start_ps + (bin + 1) * width_ps);
      trc_table_add_integer (table, totals[bin]);
    }
  return trc_table_finish (table, NULL, error);
}
