/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* Holds something that is made on first use, by whichever thread asks first. All zeros is empty. */
typedef struct
{
  gpointer value;     /* atomic */
  gboolean is_making; /* atomic */
} TrcOnce;

/* Gives NULL on an error. */
typedef gpointer (*TrcMakeFunc) (gpointer data, GCancellable *cancellable, GError **error);

/* Waiting for another thread can be cancelled. If that thread fails, this one tries for itself. */
gpointer trc_once_get (TrcOnce *once,
                       TrcMakeFunc make,
                       gpointer data,
                       GCancellable *cancellable,
                       GError **error);

/* NULL until it is made. */
static inline gpointer
trc_once_peek (const TrcOnce *once)
{
  return __atomic_load_n (&once->value, __ATOMIC_ACQUIRE);
}
