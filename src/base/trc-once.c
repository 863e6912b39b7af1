/* SPDX-License-Identifier: MIT */

#include "trc-once.h"

#define WAIT_US 500

gpointer
trc_once_get (TrcOnce *once,
              TrcMakeFunc make,
              gpointer data,
              GCancellable *cancellable,
              GError **error)
{
  gpointer value;

  for (;;)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      value = trc_once_peek (once);
      if (value != NULL)
        return value;

      if (g_atomic_int_compare_and_exchange (&once->is_making, FALSE, TRUE))
        break;

      g_usleep (WAIT_US);
    }

  /* Another thread may have finished just before this one took over. */
  value = trc_once_peek (once);
  if (value == NULL)
    value = make (data, cancellable, error);

  __atomic_store_n (&once->value, value, __ATOMIC_RELEASE);
  g_atomic_int_set (&once->is_making, FALSE);
  return value;
}
