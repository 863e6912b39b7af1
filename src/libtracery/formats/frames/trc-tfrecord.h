/* SPDX-License-Identifier: MIT */

#pragma once

#include "formats/common/trc-wire.h"

/* TFRecord framing: a length, its checksum, the payload, and its checksum. */

#define TRC_RECORD_HEADER 12
#define TRC_RECORD_FOOTER 4

typedef enum
{
  TRC_RECORD_WHOLE,
  TRC_RECORD_DAMAGED, /* the payload is wrong, but the next record can be found */
  TRC_RECORD_CUT,
  TRC_RECORD_LOST,   /* the length is wrong, and so nothing further can be found */
  TRC_RECORD_FAILED, /* reading failed, and the error is set */
} TrcRecordState;

/* CRC-32C, masked as records store it. */
guint32 trc_record_checksum (const guint8 *data, gsize size);

/* Checks the header at `offset` and gives the size of the payload, which is not read. */
TrcRecordState
trc_record_measure (TrcWindow *window, guint64 offset, guint64 *size, GError **error);

/* Reads the record at `offset`. The payload stays valid until the window is next used. */
TrcRecordState
trc_record_read (TrcWindow *window, guint64 offset, TrcField *payload, GError **error);
