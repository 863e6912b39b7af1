/* SPDX-License-Identifier: MIT */

#pragma once

#include "app-flame.h"
#include "core/app-job.h"

struct _AppFlame
{
  GtkWidget parent_instance;
  AppSession *session;
  TraceryFlameGraph *graph;
  TrcFlame *painter;    /* the graph's */
  TrcFlameState *state; /* the painter's */
  TrcColorBy color_by;
  GArray *history;               /* TrcZoom: what to go back to, latest last */
  gboolean is_zooming_freely;    /* a run of small steps is one step back */
  GtkAdjustment *adjustments[2]; /* by orientation */
  GtkWidget *menu;
  AppJob match_job;
  int wanted_step;  /* to the next match, or if negative the previous, once they are known */
  double pointer_x; /* below 0 while the pointer is elsewhere */
  double dragged_x;
  double pinched;
};

void app_flame_select (AppFlame *self, guint32 box, gboolean reveal);
void app_flame_zoom_to (AppFlame *self, guint32 box);
void app_flame_shift (AppFlame *self, double factor, double distance);
void app_flame_add_controllers (AppFlame *self);

/* What a tooltip and a screen reader say of a box, a fact on each line. */
char *app_flame_describe (AppFlame *self, guint32 box);
