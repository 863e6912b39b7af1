/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-facts.h"

/* The outermost roots of a host's threads. */
typedef struct _TrcRoots TrcRoots;

TrcRoots *trc_roots_new (const TrcHostFacts *host, GError **error);
void trc_roots_free (TrcRoots *roots);

/* The root that an event lies in, itself included. The result has no track if there is none. */
TrcEventRef trc_roots_find (const TrcRoots *roots, TrcEventRef event);

/* The events in which a thread does work that another thread handed to it. */
typedef struct _TrcHandovers TrcHandovers;

TrcHandovers *trc_handovers_new (const TrcFacts *facts,
                                 const TrcHost *host,
                                 const TrcRoots *roots,
                                 GCancellable *cancellable,
                                 GError **error);
void trc_handovers_free (TrcHandovers *handovers);

/* Goes from the innermost handover around an event to its producer, and on from there, until that
 * lies in a root or in no handover. Gives the last event reached. */
TrcEventRef trc_handovers_follow (const TrcHandovers *handovers, TrcEventRef event);
