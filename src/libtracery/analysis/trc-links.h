/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-model.h"

typedef struct
{
  TrcEventRef partner;
  TrcLinkKind kind;
  gboolean is_outgoing;
} TrcLink;

typedef TRC_VEC (TrcLink) TrcLinks;

/* An end with more partners than this lists the first ones. */
#define TRC_MAX_PARTNERS 1000

/* Appends an event's links. The first call for a host and a kind of link can be slow. */
gboolean trc_links_find (const TrcModel *model,
                         TrcEventRef event,
                         TrcLinks *links,
                         GCancellable *cancellable,
                         GError **error);

/* Only the links that leave a recorded event, but all of them. */
gboolean trc_links_find_outgoing (const TrcModel *model,
                                  TrcEventRef event,
                                  TrcLinks *links,
                                  GCancellable *cancellable,
                                  GError **error);
