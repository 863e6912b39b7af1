/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-occupancy.h"

#define TRC_NESTING_THREADS 16

/* Viewers require a thread's events to nest, and drop those that overlap in part. So a track
 * becomes as many threads as that takes. The first few hold nested events; an event that fits none
 * of those takes the first free one of the rest, which needs no scan. */
typedef struct
{
  TRC_VEC (gint64) open_ends[TRC_NESTING_THREADS];
  TrcOccupancy rest;
} TrcChromeThreads;

/* Begins a track. The first time, the struct must be all zeros. */
void trc_chrome_threads_reset (TrcChromeThreads *self);
void trc_chrome_threads_clear (TrcChromeThreads *self);

/* Events must come in the order of their starts. Threads are numbered from 0 as they come into
 * use. Gives TRC_NONE when memory has run out. */
guint32 trc_chrome_threads_choose (TrcChromeThreads *self, gint64 start, gint64 end);
