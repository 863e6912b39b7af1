/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-export.h"

#define TRC_N_HUES 24

/* 0xAARRGGBB, not premultiplied. */
typedef guint32 TrcColor;

typedef struct
{
  TrcColor background, shade, line, grid;
  TrcColor text, dim_text;
  TrcColor accent, mark;
  TrcColor dimmed;           /* what a search does not match */
  TrcColor worse, better;    /* orange and blue, which the colour-blind tell apart */
  TrcColor hues[TRC_N_HUES]; /* all equally light, so `text` reads on each */
} TrcTheme;

TRC_PRIVATE_API
void trc_theme_init (TrcTheme *theme, gboolean dark, gboolean high_contrast);

TRC_PRIVATE_API
TrcColor trc_color_mix (TrcColor from, TrcColor to, double amount);

static inline TrcColor
trc_theme_hue (const TrcTheme *theme, guint32 hash)
{
  return theme->hues[hash % TRC_N_HUES];
}

static inline TrcColor
trc_color_with_alpha (TrcColor color, double alpha)
{
  return (color & 0xffffff) | (guint32) (alpha * 255) << 24;
}
