/* SPDX-License-Identifier: MIT */

#pragma once

#include "paint/trc-export.h"

#include <cairo.h>
#include <pango/pango.h>

/* The flame graph painter as the app sees it. Boxes are named by their numbers,
 * with 0 for the root, and positions are in the units of the last layout. */
typedef struct _TrcFlame TrcFlame;

#define TRC_NO_BOX G_MAXUINT32

typedef enum
{
  TRC_COLOR_BY_NAME,
  TRC_COLOR_BY_PACKAGE,
  TRC_COLOR_BY_TYPE
} TrcColorBy;

typedef enum
{
  TRC_BOX_LEFT,
  TRC_BOX_RIGHT,
  TRC_BOX_PARENT,
  TRC_BOX_CHILD
} TrcBoxMove;

/* The part of the root's width that fills the picture. */
typedef struct
{
  double start;
  double width;
} TrcZoom;

/* What the user is doing. The app changes it in place. */
typedef struct
{
  guint32 selected;
  guint32 hovered;
  int scroll;
  TrcColorBy color_by;
} TrcFlameState;

typedef struct
{
  const char *name;
  const char *unit;
  gint64 total, self;
  double share, self_share;
  gboolean is_inverted;
  gboolean is_compared;
  gint64 before; /* scaled, if the graph is normalised */
} TrcBoxInfo;

TRC_PRIVATE_API
TrcFlameState *trc_flame_get_state (TrcFlame *self);
TRC_PRIVATE_API
void trc_flame_set_look (TrcFlame *self,
                         gboolean dark,
                         gboolean high_contrast,
                         const PangoFontDescription *font);
TRC_PRIVATE_API
void trc_flame_lay_out (TrcFlame *self, int width, int height);

/* Of the rows that have a box in the zoomed part. */
TRC_PRIVATE_API
int trc_flame_measure_height (TrcFlame *self);

/* Zoom. The last two give a part that the graph can show, and do not set it. */
TRC_PRIVATE_API
TrcZoom trc_flame_get_zoom (const TrcFlame *self);
TRC_PRIVATE_API
void trc_flame_set_zoom (TrcFlame *self, TrcZoom zoom);
TRC_PRIVATE_API
TrcZoom trc_flame_fit (const TrcFlame *self, guint32 box);
TRC_PRIVATE_API
TrcZoom trc_flame_shift (const TrcFlame *self, double factor, double anchor_x, double distance);

/* Boxes. */
TRC_PRIVATE_API
guint32 trc_flame_pick (TrcFlame *self, double x, double y);
TRC_PRIVATE_API
guint32 trc_flame_move (const TrcFlame *self, guint32 box, TrcBoxMove move);
TRC_PRIVATE_API
guint32 trc_flame_find (const TrcFlame *self, const char *function);
TRC_PRIVATE_API
void trc_flame_describe (const TrcFlame *self, guint32 box, TrcBoxInfo *info);
TRC_PRIVATE_API
cairo_rectangle_t trc_flame_locate (TrcFlame *self, guint32 box);

/* Scrolls, and zooms if it must, until a box can be seen. */
TRC_PRIVATE_API
void trc_flame_reveal (TrcFlame *self, guint32 box);

/* Takes over a flag for each box, or NULL to dim nothing. */
TRC_PRIVATE_API
void trc_flame_set_matches (TrcFlame *self, guint8 *matches);

/* The highlighted box after or before another, going round at the ends. */
TRC_PRIVATE_API
guint32 trc_flame_step_match (const TrcFlame *self, guint32 box, gboolean forward);
