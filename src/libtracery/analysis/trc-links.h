/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-sort.h"
#include "store/trc-reader.h"
#include "trc-model.h"

typedef enum
{
  TRC_LINK_LAUNCH,
  TRC_LINK_CONTEXT,
  TRC_LINK_TPU_LAUNCH,
  TRC_LINK_FLOW,
} TrcLinkKind;

/* Where an event takes part in a link. Ends with equal keys belong together. */
typedef struct
{
  guint64 key;
  guint64 id; /* unique within one file and kind; correlation ids keep their order */
  TrcLinkKind kind;
  gboolean leaves;
  gboolean arrives;
} TrcLinkEnd;

#define TRC_MAX_LINK_ENDS 5
#define TRC_LINK_KEYS                                                                              \
  (TRC_KEY_BIT (TRC_KEY_CORRELATION_ID) | TRC_KEY_BIT (TRC_KEY_PRODUCER_ID) |                      \
   TRC_KEY_BIT (TRC_KEY_CONSUMER_ID) | TRC_KEY_BIT (TRC_KEY_QUEUE_ID) |                            \
   TRC_KEY_BIT (TRC_KEY_FLOW))

guint
trc_link_ends_read (TrcEventRef event, const TrcArgs *args, TrcLinkEnd ends[TRC_MAX_LINK_ENDS]);

/* Finds the events of a stretch of a track by their link ends, in 4 bytes an end:
 * it keeps a part of each end's hash, and a match is checked against the file. */
#define TRC_BLOCK_BITS 19
#define TRC_BLOCK_EVENTS (1U << TRC_BLOCK_BITS)

typedef struct
{
  const TrcTrack *track;
  guint32 first_event;
  guint bucket_bits;
  guint32 *bucket_ends;
  guint32 *entries;
} TrcLinkBlock;

typedef TRC_VEC (guint64) TrcPendingEnds;

guint64 trc_link_end_pack (const TrcLinkEnd *end, guint32 event_in_block);
gboolean trc_link_block_build (TrcLinkBlock *block, const TrcPendingEnds *ends, GError **error);
void trc_link_block_clear (TrcLinkBlock *block);

typedef struct
{
  TrcEventRef partner;
  TrcLinkKind kind;
  gboolean is_outgoing;
} TrcLink;

typedef TRC_VEC (TrcLink) TrcLinks;

/* An end with more partners than this lists the first ones. */
#define TRC_MAX_PARTNERS 1000

/* Appends an event's links. The model must be analysed. */
gboolean trc_links_find (const TrcModel *model,
                         TrcEventRef event,
                         TrcReader *reader,
                         TrcLinks *links,
                         GError **error);

/* Only the links that leave the event, but all of them. */
gboolean trc_links_find_outgoing (const TrcModel *model,
                                  TrcEventRef event,
                                  TrcReader *reader,
                                  TrcLinks *links,
                                  GError **error);

const char *trc_link_kind_get_name (TrcLinkKind kind);
