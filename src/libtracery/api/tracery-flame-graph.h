/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_FLAME_GRAPH (tracery_flame_graph_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryFlameGraph, tracery_flame_graph, TRACERY, FLAME_GRAPH, GObject)

TRACERY_API
TraceryFlameGraph *
tracery_flame_graph_new (TraceryCallTree *tree, GCancellable *cancellable, GError **error);
TRACERY_API
TraceryFlameGraph *tracery_flame_graph_new_differential (TraceryCallTree *before,
                                                         TraceryCallTree *after,
                                                         gboolean normalize,
                                                         GCancellable *cancellable,
                                                         GError **error);
TRACERY_API
void tracery_flame_graph_set_dark (TraceryFlameGraph *self, gboolean dark);
TRACERY_API
int tracery_flame_graph_measure_height (TraceryFlameGraph *self);
TRACERY_API
void tracery_flame_graph_draw (TraceryFlameGraph *self, cairo_t *cr, int width, int height);
TRACERY_API
gboolean tracery_flame_graph_write (TraceryFlameGraph *self,
                                    const char *format,
                                    int width,
                                    int height,
                                    GOutputStream *stream,
                                    GCancellable *cancellable,
                                    GError **error);

G_END_DECLS
