/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-call-tree.h"

/* A call tree, or two to compare, merged by function and laid out as boxes.
 * Immutable.
 *
 * Box 0 is the root. Boxes are numbered row by row and from left to right, so
 * the box at any place is found by bisection; siblings go from wide to narrow. */

typedef enum
{
  TRC_SIDE_AFTER,
  TRC_SIDE_BEFORE,
  TRC_N_SIDES
} TrcSide;

typedef struct
{
  /* Widths add weights without their signs, because a sum of 0 can hide a rise and a fall. */
  double start;
  double width;
  gint64 total;
  gint64 self;
  guint32 parent;
  guint32 name;             /* an id in `names` */
  guint32 stack;            /* the heaviest of those merged here */
  guint32 side : 1;         /* whose stack that is */
  guint32 first_child : 31; /* or the place where it would be */
} TrcBox;

typedef struct
{
  TrcCallTree *trees[TRC_N_SIDES]; /* one alone is the after side */
  double before_scale;
  TrcStrings *names;
  TrcBox *boxes;
  gint64 *before; /* by box: its total before, unscaled; NULL for one tree */
  guint32 n_boxes;
  TrcIds rows;                        /* the first box of each, and then `n_boxes` */
  guint32 *box_of_stack[TRC_N_SIDES]; /* 0 for a stack without one */
} TrcCallGraph;

/* `before` may be NULL. To `normalize` is to scale it to the size of `after`. */
TrcCallGraph *trc_call_graph_new (TrcCallTree *after,
                                  TrcCallTree *before,
                                  gboolean normalize,
                                  GCancellable *cancellable,
                                  GError **error);
TrcCallGraph *trc_call_graph_ref (TrcCallGraph *graph);
void trc_call_graph_unref (TrcCallGraph *graph);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCallGraph, trc_call_graph_unref)

guint32 trc_call_graph_get_row (const TrcCallGraph *graph, guint32 box);

/* The first box from `first` up to `end`, all of one row, that ends after `position`; else `end`.
 * The nearer to `first` it is, the sooner it is found. */
guint32
trc_call_graph_search (const TrcCallGraph *graph, guint32 first, guint32 end, double position);

/* The widest box of a function, or 0. */
guint32 trc_call_graph_find (const TrcCallGraph *graph, const char *function);

TrcTable *trc_call_graph_list_children (const TrcCallGraph *graph, guint32 box, GError **error);

/* For each box, whether it holds a frame that a filter asks for; NULL when memory runs out.
 * `share` is that of the stacks with such a frame, on the after side. */
guint8 *trc_call_graph_match (const TrcCallGraph *graph, const TrcFilter *filter, double *share);
