/* SPDX-License-Identifier: MIT */

#include "trc-call-graph.h"

#include "base/trc-search.h"
#include "base/trc-sort.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A box before the boxes are ordered. Its id is above its parent's. */
typedef struct
{
  gint64 self[TRC_N_SIDES];
  gint64 total[TRC_N_SIDES];
  double width;
  float heaviest; /* the weight of `stack` */
  guint32 stack;
  guint32 side : 1;
  guint32 n_children : 31;
  guint32 child, sibling; /* in the order of drawing */
  guint32 box;
} Node;

typedef struct
{
  TrcCallGraph *graph;
  GCancellable *cancellable;
  TrcStacks *paths; /* numbers the nodes, with names in place of frames */
  TRC_VEC (Node) nodes;
} Builder;

static void
builder_clear (Builder *self)
{
  trc_stacks_unref (self->paths);
  trc_vec_clear (&self->nodes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Builder, builder_clear)

/* For each stack, the weight in and below it, without signs. Only their order matters. */
static float *
weigh_stacks (const TrcCallTree *tree)
{
  float *weights = trc_new0 (float, trc_stacks_count (tree->stacks));

  for (guint32 stack = trc_stacks_count (tree->stacks) - 1; weights != NULL && stack > 0; stack--)
    {
      weights[stack] += fabsf ((float) tree->self[stack]);
      weights[trc_stacks_parent (tree->stacks, stack)] += weights[stack];
    }
  return weights;
}

/* In a comparison of captures, fusion.12 and fusion.13 may well be one op. */
static gsize
measure_name (const TrcCallGraph *graph, const char *name)
{
  const char *dot =
      graph->trees[TRC_SIDE_BEFORE] != NULL && graph->trees[TRC_SIDE_AFTER]->is_of_events
          ? strrchr (name, '.')
          : NULL;

  return dot != NULL && dot > name && dot[1] != '\0' &&
                 dot[1 + strspn (dot + 1, "0123456789")] == '\0'
             ? (gsize) (dot - name)
             : strlen (name);
}

static guint32
add_name (const TrcCallGraph *graph, const char *name)
{
  return trc_strings_add (graph->names, name, measure_name (graph, name));
}

/* Leaves the node of each stack in `box_of_stack`. */
static gboolean
merge (Builder *self, TrcSide side, GError **error)
{
  const TrcCallTree *tree = self->graph->trees[side];
  guint32 *node_of = self->graph->box_of_stack[side] =
      trc_new0 (guint32, trc_stacks_count (tree->stacks));
  g_autofree guint32 *names = trc_new0 (guint32, trc_strings_count (tree->functions.names));
  g_autofree float *weights = weigh_stacks (tree);

  if (node_of == NULL || names == NULL || weights == NULL || !trc_vec_extend (&self->nodes, 1))
    return trc_fail_memory (error);

  self->nodes.data[0].self[side] = tree->self[0];
  for (guint32 stack = 1; stack < trc_stacks_count (tree->stacks); stack++)
    {
      guint32 function = trc_call_tree_function (tree, stack), id;
      Node *node;

      if (!trc_keep_going (self->cancellable, stack, error))
        return FALSE;
      if (weights[stack] == 0)
        continue;
      if (names[function] == 0)
        names[function] = add_name (self->graph, trc_strings_get (tree->functions.names, function));

      id = node_of[stack] = trc_stacks_push (
          self->paths, node_of[trc_stacks_parent (tree->stacks, stack)], names[function]);
      if (id == 0 || !trc_vec_extend (&self->nodes, (gsize) id + 1))
        return trc_fail_memory (error);

      node = &self->nodes.data[id];
      node->self[side] = trc_add (node->self[side], tree->self[stack]);
      if (node->stack == 0 || (node->side == side && weights[stack] > node->heaviest))
        {
          node->heaviest = weights[stack];
          node->stack = stack;
          node->side = side;
        }
    }
  return trc_strings_check (self->graph->names, error);
}

static void
add_up (Builder *self)
{
  for (gsize id = self->nodes.len; id-- > 0;)
    {
      Node *node = &self->nodes.data[id],
           *parent =
               id > 0 ? &self->nodes.data[trc_stacks_parent (self->paths, (guint32) id)] : NULL;

      node->width += fabs ((double) node->self[TRC_SIDE_AFTER]) +
                     self->graph->before_scale * fabs ((double) node->self[TRC_SIDE_BEFORE]);
      for (TrcSide side = 0; side < TRC_N_SIDES; side++)
        {
          node->total[side] = trc_add (node->total[side], node->self[side]);
          if (parent != NULL)
            parent->total[side] = trc_add (parent->total[side], node->total[side]);
        }
      if (parent != NULL)
        {
          parent->width += node->width;
          parent->n_children++;
        }
    }
}

/* Prepending them from narrow to wide leaves each list with its widest first. */
static gboolean
link_children (Builder *self, GError **error)
{
  g_autofree TrcSortItem *order = trc_new (TrcSortItem, self->nodes.len);
  gsize count = 0;

  if (order == NULL)
    return trc_fail_memory (error);

  /* The bits of positive floating-point numbers sort as the numbers do. An only child, as most are,
   * needs no sorting. */
  for (gsize id = self->nodes.len - 1; id > 0; id--)
    if (self->nodes.data[trc_stacks_parent (self->paths, (guint32) id)].n_children == 1 &&
        self->nodes.data[id].width > 0)
      self->nodes.data[trc_stacks_parent (self->paths, (guint32) id)].child = (guint32) id;
    else if (self->nodes.data[id].width > 0)
      {
        memcpy (&order[count].key, &self->nodes.data[id].width, sizeof (double));
        order[count++].value = id;
      }
  if (!trc_sort (order, count, self->cancellable, error))
    return FALSE;

  for (gsize i = 0; i < count; i++)
    {
      guint32 id = (guint32) order[i].value;
      Node *parent = &self->nodes.data[trc_stacks_parent (self->paths, id)];

      self->nodes.data[id].sibling = parent->child;
      parent->child = id;
    }
  return TRUE;
}

static void
add_box (Builder *self, guint32 id, guint32 parent, double start)
{
  TrcCallGraph *graph = self->graph;
  Node *node = &self->nodes.data[id];

  node->box = graph->n_boxes++;
  graph->boxes[node->box] = (TrcBox){ start,
                                      node->width,
                                      node->total[TRC_SIDE_AFTER],
                                      node->self[TRC_SIDE_AFTER],
                                      parent,
                                      trc_stacks_top (self->paths, id),
                                      node->stack,
                                      node->side };
  if (graph->before != NULL)
    graph->before[node->box] = node->total[TRC_SIDE_BEFORE];
}

static gboolean
lay_out (Builder *self, GError **error)
{
  TrcCallGraph *graph = self->graph;
  g_autofree guint32 *node_of_box = trc_new0 (guint32, self->nodes.len);
  guint32 row_end = 0;

  if (node_of_box == NULL || (graph->boxes = trc_new (TrcBox, self->nodes.len)) == NULL ||
      (graph->trees[TRC_SIDE_BEFORE] != NULL &&
       (graph->before = trc_new (gint64, self->nodes.len)) == NULL))
    return trc_fail_memory (error);

  add_box (self, 0, 0, 0);
  for (guint32 box = 0; box < graph->n_boxes; box++)
    {
      double start = graph->boxes[box].start;

      if (!trc_keep_going (self->cancellable, box, error))
        return FALSE;
      if (box == row_end && !trc_vec_push (&graph->rows, box))
        return trc_fail_memory (error);
      row_end = box == row_end ? graph->n_boxes : row_end;
      graph->boxes[box].first_child = graph->n_boxes;

      for (guint32 id = self->nodes.data[node_of_box[box]].child; id != 0;
           id = self->nodes.data[id].sibling)
        {
          node_of_box[graph->n_boxes] = id;
          add_box (self, id, box, start);
          start += self->nodes.data[id].width;
        }
    }

  for (TrcSide side = 0; side < TRC_N_SIDES && graph->trees[side] != NULL; side++)
    for (guint32 stack = 0; stack < trc_stacks_count (graph->trees[side]->stacks); stack++)
      graph->box_of_stack[side][stack] = self->nodes.data[graph->box_of_stack[side][stack]].box;
  return trc_vec_push (&graph->rows, graph->n_boxes) || trc_fail_memory (error);
}

TrcCallGraph *
trc_call_graph_new (TrcCallTree *after,
                    TrcCallTree *before,
                    gboolean normalize,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (TrcCallGraph) graph = g_atomic_rc_box_new0 (TrcCallGraph);
  g_auto (Builder) self = { graph, cancellable, trc_stacks_new () };

  graph->trees[TRC_SIDE_AFTER] = trc_call_tree_ref (after);
  graph->trees[TRC_SIDE_BEFORE] = before != NULL ? trc_call_tree_ref (before) : NULL;
  graph->names = trc_strings_new ();
  graph->before_scale = before != NULL && normalize && before->whole > 0 && after->whole > 0
                            ? (double) after->whole / (double) before->whole
                            : 1;

  if (!merge (&self, TRC_SIDE_AFTER, error) ||
      (before != NULL && !merge (&self, TRC_SIDE_BEFORE, error)))
    return NULL;

  add_up (&self);
  return link_children (&self, error) && lay_out (&self, error) ? g_steal_pointer (&graph) : NULL;
}

TrcCallGraph *
trc_call_graph_ref (TrcCallGraph *graph)
{
  return g_atomic_rc_box_acquire (graph);
}

static void
clear_graph (gpointer data)
{
  TrcCallGraph *graph = data;

  for (TrcSide side = 0; side < TRC_N_SIDES; side++)
    {
      g_clear_pointer (&graph->trees[side], trc_call_tree_unref);
      g_free (graph->box_of_stack[side]);
    }
  trc_strings_free (graph->names);
  trc_vec_clear (&graph->rows);
  g_free (graph->boxes);
  g_free (graph->before);
}

void
trc_call_graph_unref (TrcCallGraph *graph)
{
  g_atomic_rc_box_release_full (graph, clear_graph);
}

guint32
trc_call_graph_get_row (const TrcCallGraph *graph, guint32 box)
{
  guint32 n_rows = (guint32) graph->rows.len - 1;

  return TRC_LOWER_BOUND (row, 0, n_rows, graph->rows.data[row + 1] <= box);
}

guint32
trc_call_graph_search (const TrcCallGraph *graph, guint32 first, guint32 end, double position)
{
  for (guint64 reach = 0; first < end; reach = 2 * MIN (reach, end - first) + 1)
    {
      guint32 probe = first + (guint32) MIN (reach, (end - first) / 2);

      if (graph->boxes[probe].start + graph->boxes[probe].width <= position)
        first = probe + 1;
      else
        end = probe;
    }
  return first;
}

guint32
trc_call_graph_find (const TrcCallGraph *graph, const char *function)
{
  g_autofree char *text = g_strndup (function, measure_name (graph, function));
  guint32 name = trc_strings_find (graph->names, text), widest = 0;

  for (guint32 box = 1; box < graph->n_boxes; box++)
    if (graph->boxes[box].name == name &&
        (widest == 0 || graph->boxes[box].width > graph->boxes[widest].width))
      widest = box;
  return widest;
}

TrcTable *
trc_call_graph_list_children (const TrcCallGraph *graph, guint32 box, GError **error)
{
  const char *unit = graph->trees[TRC_SIDE_AFTER]->unit;
  TrcTable *table = trc_table_new ();

  trc_table_add_column (table, "name", _ ("Function"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "self", C_ ("cost", "Self"), unit);
  trc_table_add_column (table, "total", _ ("Total"), unit);
  trc_table_add_column (table, "id", NULL, TRC_UNIT_PLAIN);
  for (guint32 child = box < graph->n_boxes ? graph->boxes[box].first_child : graph->n_boxes;
       child < graph->n_boxes && graph->boxes[child].parent == box; child++)
    {
      trc_table_add_text (table, trc_strings_get (graph->names, graph->boxes[child].name));
      trc_table_add_integer (table, graph->boxes[child].self);
      trc_table_add_integer (table, graph->boxes[child].total);
      trc_table_add_integer (table, child);
    }
  return trc_table_finish (table, NULL, error);
}

guint8 *
trc_call_graph_match (const TrcCallGraph *graph, const TrcFilter *filter, double *share)
{
  g_autofree guint8 *boxes = trc_new0 (guint8, graph->n_boxes);

  *share = 0;
  for (TrcSide side = 0; side < TRC_N_SIDES && graph->trees[side] != NULL; side++)
    {
      const TrcCallTree *tree = graph->trees[side];
      g_autofree guint8 *frames =
          trc_functions_match_frames (&tree->functions, tree->stacks, filter);
      g_autofree guint8 *stacks = trc_stacks_match (tree->stacks, frames);
      gint64 matched = 0;

      if (boxes == NULL || stacks == NULL)
        return NULL;
      for (guint32 stack = 1; stack < trc_stacks_count (tree->stacks); stack++)
        if (stacks[stack])
          {
            boxes[graph->box_of_stack[side][stack]] |= frames[trc_stacks_top (tree->stacks, stack)];
            matched = trc_add (matched, tree->self[stack]);
          }
      if (side == TRC_SIDE_AFTER && tree->whole > 0)
        *share = (double) matched / (double) tree->whole;
      boxes[0] = FALSE;
    }
  return g_steal_pointer (&boxes);
}
