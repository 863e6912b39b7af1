/* SPDX-License-Identifier: MIT */

#include "trc-occupancy.h"

#define TREE_SLOT (TRC_SCANNED_LANES + 1)

static const TrcOccupant nobody = { .free_ps = G_MININT64, .holds_ps = G_MININT64 };

void
trc_occupancy_init (TrcOccupancy *self)
{
  *self = (TrcOccupancy){ .slots[0] = { .free_ps = G_MAXINT64, .holds_ps = G_MAXINT64 } };
  for (gsize slot = 1; slot <= TREE_SLOT; slot++)
    self->slots[slot] = nobody;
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

  copy->tree = trc_new (TrcOccupant, 2 * copy->n_leaves);
  if (copy->tree == NULL)
    return FALSE;
  memcpy (copy->tree, original->tree, 2 * copy->n_leaves * sizeof *copy->tree);
  return TRUE;
}

static inline TrcOccupant
combine (TrcOccupant a, TrcOccupant b)
{
  return (TrcOccupant){ .free_ps = MIN (a.free_ps, b.free_ps),
                        .holds_ps = MAX (a.holds_ps, b.holds_ps) };
}

static gboolean
grow (TrcOccupancy *self)
{
  gsize n_leaves = MAX (8, 2 * self->n_leaves);
  TrcOccupant *tree = trc_new0 (TrcOccupant, 2 * n_leaves);

  if (tree == NULL)
    return FALSE;

  for (gsize i = 0; i < n_leaves; i++)
    tree[n_leaves + i] = i < self->n_leaves ? self->tree[self->n_leaves + i] : nobody;
  for (gsize i = n_leaves - 1; i > 0; i--)
    tree[i] = combine (tree[2 * i], tree[2 * i + 1]);
  g_free (self->tree);
  self->tree = tree;
  self->n_leaves = n_leaves;
  return TRUE;
}

/* The leaf after the last whose event is a parent that lasts so long. */
static gsize
skip_parents (const TrcOccupancy *self, gint64 end_ps)
{
  gsize node = 1;

  if (self->tree == NULL || self->tree[1].holds_ps < end_ps)
    return 0;

  while (node < self->n_leaves)
    node = self->tree[2 * node + 1].holds_ps >= end_ps ? 2 * node + 1 : 2 * node;
  return node - self->n_leaves + 1;
}

/* The first free leaf from `first` on, or the number of leaves. */
static gsize
find_free (const TrcOccupancy *self, gsize first, gint64 time_ps)
{
  gsize node = self->n_leaves + first;

  if (first == self->n_leaves)
    return first;

  while (self->tree[node].free_ps > time_ps)
    {
      /* Go on with the largest subtree that begins where this one ends. */
      while (node % 2 == 1)
        node /= 2;
      if (node == 0)
        return self->n_leaves;
      node++;
    }
  while (node < self->n_leaves)
    node = self->tree[2 * node].free_ps <= time_ps ? 2 * node : 2 * node + 1;
  return node - self->n_leaves;
}

static guint32
take_leaf (TrcOccupancy *self, gint64 start_ps, gint64 parent_end_ps, TrcOccupant occupant)
{
  gsize leaf = find_free (self, skip_parents (self, parent_end_ps), start_ps);

  if (leaf == self->n_leaves && !grow (self))
    return TRC_NONE;

  self->tree[self->n_leaves + leaf] = occupant;
  for (gsize node = self->n_leaves + leaf; node > 1; node /= 2)
    {
      occupant = combine (occupant, self->tree[node ^ 1]);
      self->tree[node / 2] = occupant;
    }

  self->slots[TREE_SLOT].free_ps = self->tree[1].holds_ps;
  self->slots[TREE_SLOT].holds_ps = self->tree[1].holds_ps;
  self->deepest = TREE_SLOT;
  return (guint32) (TRC_SCANNED_LANES + leaf);
}

guint32
trc_occupancy_search (TrcOccupancy *self, gint64 start_ps, gint64 end_ps, gboolean nests)
{
  TrcOccupant occupant = { .free_ps = end_ps, .holds_ps = nests ? end_ps : G_MININT64 };
  gint64 parent_end_ps = nests ? MAX (end_ps, start_ps + 1) : G_MAXINT64;
  gsize slot = self->deepest;

  while (self->slots[slot].holds_ps < parent_end_ps)
    slot--;
  slot++;
  while (slot < TREE_SLOT && self->slots[slot].free_ps > start_ps)
    slot++;
  if (slot >= TREE_SLOT)
    return take_leaf (self, start_ps, parent_end_ps, occupant);

  self->slots[slot] = occupant;
  self->deepest = MAX (self->deepest, slot);
  return (guint32) slot - 1;
}
