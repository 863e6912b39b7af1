/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-store.h"

#define TRC_READER_SPARES 7

/* Reads arguments back from the files, for one thread. All zeros is a new reader.
 * Each result stays valid until the next call. */
typedef struct
{
  TrcWindow events;
  TrcWindow earlier[TRC_READER_SPARES]; /* those that `events` was, the latest first */
  TrcWindow kinds;
  TrcArgs args;
  TrcSource *copies; /* while set, tags give places in this; see TrcGathered */
} TrcReader;

void trc_reader_clear (TrcReader *reader);

void trc_reader_set_copies (TrcReader *reader, TrcSource *copies);

/* The arguments that all events of a kind share. */
const TrcArgs *
trc_reader_read_kind (TrcReader *reader, const TrcDevice *device, guint32 kind, GError **error);

/* An event's own arguments. */
const TrcArgs *
trc_reader_read_own (TrcReader *reader, const TrcDevice *device, guint64 tag, GError **error);

/* The shared arguments followed by the event's own. */
const TrcArgs *
trc_reader_read_all (TrcReader *reader, const TrcDevice *device, guint64 tag, GError **error);

static inline const TrcArgs *
trc_reader_read_event (TrcReader *reader, const TrcTrack *track, guint32 event, GError **error)
{
  return trc_reader_read_all (reader, track->device, track->stored.tags[event], error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcReader, trc_reader_clear)
