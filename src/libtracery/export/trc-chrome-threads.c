/* SPDX-License-Identifier: MIT */

#include "trc-chrome-threads.h"

void
trc_chrome_threads_clear (TrcChromeThreads *self)
{
  for (guint i = 0; i < TRC_NESTING_THREADS; i++)
    trc_vec_clear (&self->open_ends[i]);
  trc_occupancy_clear (&self->rest);
}

void
trc_chrome_threads_reset (TrcChromeThreads *self)
{
  trc_chrome_threads_clear (self);
  trc_occupancy_init (&self->rest);
}

guint32
trc_chrome_threads_choose (TrcChromeThreads *self, gint64 start, gint64 end)
{
  guint32 lane;

  for (guint32 thread = 0; thread < TRC_NESTING_THREADS; thread++)
    {
      __typeof__ (*self->open_ends) *ends = &self->open_ends[thread];

      while (ends->len > 0 && trc_vec_last (ends) <= start)
        ends->len--;
      if (ends->len > 0 && trc_vec_last (ends) < end)
        continue;
      if (!trc_vec_push (ends, end))
        return TRC_NONE;
      return thread;
    }

  lane = trc_occupancy_take (&self->rest, start, end, FALSE);
  return lane != TRC_NONE ? TRC_NESTING_THREADS + lane : TRC_NONE;
}
