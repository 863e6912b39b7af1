/* SPDX-License-Identifier: MIT */

#include "trc-occupancy.h"

void
trc_occupancy_init (TrcOccupancy *self)
{
  *self = (TrcOccupancy){ 0 };
  for (guint i = 0; i < TRC_SCANNED_LANES; i++)
    self->near[i] = G_MININT64;
}

void
trc_occupancy_clear (TrcOccupancy *self)
{
  g_clear_pointer (&self->tree, g_free);
}

gboolean
trc_occupancy_copy (TrcOccupancy *copy, const TrcOccupancy *original)
{
  *copy = *original;
  if (original->tree == NULL)
    return TRUE;
  if ((copy->tree = trc_new (gint64, 2 * copy->n_leaves)) == NULL)
    return FALSE;
  memcpy (copy->tree, original->tree, 2 * copy->n_leaves * sizeof *copy->tree);
  return TRUE;
}

static gboolean
grow (TrcOccupancy *self)
{
  gsize n_leaves = MAX (8, 2 * self->n_leaves);
  gint64 *tree = trc_new0 (gint64, 2 * n_leaves);

  if (tree == NULL)
    return FALSE;
  for (gsize i = 0; i < n_leaves; i++)
    tree[n_leaves + i] = i < self->n_leaves ? self->tree[self->n_leaves + i] : G_MININT64;
  for (gsize i = n_leaves - 1; i > 0; i--)
    tree[i] = MIN (tree[2 * i], tree[2 * i + 1]);
  g_free (self->tree);
  self->tree = tree;
  self->n_leaves = n_leaves;
  return TRUE;
}

guint32
trc_occupancy_take_far (TrcOccupancy *self, gint64 start_ps, gint64 end_ps)
{
  gsize leaf = 1;

  if ((self->tree == NULL || self->tree[1] > start_ps) && !grow (self))
    return TRC_NONE;
  while (leaf < self->n_leaves)
    leaf = 2 * leaf + (self->tree[2 * leaf] > start_ps);

  self->tree[leaf] = end_ps;
  for (gsize i = leaf; i > 1; i /= 2)
    {
      end_ps = MIN (end_ps, self->tree[i ^ 1]);
      self->tree[i / 2] = end_ps;
    }
  return (guint32) (TRC_SCANNED_LANES + leaf - self->n_leaves);
}
