/* SPDX-License-Identifier: MIT */

#include "trc-tfrecord.h"

#define CRC_POLYNOMIAL 0x82f63b78U
#define CRC_MASK_DELTA 0xa282ead8U

static const guint32 *
get_crc_table (void)
{
  static guint32 table[256];
  static gsize is_filled;

  if (g_once_init_enter (&is_filled))
    {
      for (guint32 byte = 0; byte < G_N_ELEMENTS (table); byte++)
        {
          table[byte] = byte;
          for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? CRC_POLYNOMIAL : 0);
        }
      g_once_init_leave (&is_filled, TRUE);
    }
  return table;
}

guint32
trc_record_checksum (const guint8 *data, gsize size)
{
  const guint32 *table = get_crc_table ();
  guint32 crc = G_MAXUINT32;

  for (gsize i = 0; i < size; i++)
    crc = crc >> 8 ^ table[(crc ^ data[i]) & 0xff];
  crc = ~crc;
  return (crc >> 15 | crc << 17) + CRC_MASK_DELTA;
}

static gboolean
is_followed_by_checksum (const guint8 *data, gsize size)
{
  guint32 stored;

  memcpy (&stored, data + size, sizeof stored);
  return GUINT32_FROM_LE (stored) == trc_record_checksum (data, size);
}

TrcRecordState
trc_record_measure (TrcWindow *window, guint64 offset, guint64 *size, GError **error)
{
  guint64 left = trc_source_get_size (window->source) - offset;
  const guint8 *header;

  *size = 0;
  if (left < TRC_RECORD_HEADER)
    return TRC_RECORD_CUT;
  if ((header = trc_window_get (window, offset, TRC_RECORD_HEADER, error)) == NULL)
    return TRC_RECORD_FAILED;
  if (!is_followed_by_checksum (header, sizeof *size))
    return TRC_RECORD_LOST;

  memcpy (size, header, sizeof *size);
  *size = GUINT64_FROM_LE (*size);
  if (*size > TRC_MAX_RECORD_SIZE)
    return TRC_RECORD_LOST;
  return TRC_RECORD_HEADER + *size + TRC_RECORD_FOOTER > left ? TRC_RECORD_CUT : TRC_RECORD_WHOLE;
}

TrcRecordState
trc_record_read (TrcWindow *window, guint64 offset, TrcField *payload, GError **error)
{
  TrcRecordState state = trc_record_measure (window, offset, &payload->value, error);

  if (state != TRC_RECORD_WHOLE)
    return state;

  payload->offset = offset + TRC_RECORD_HEADER;
  payload->data =
      trc_window_get (window, payload->offset, payload->value + TRC_RECORD_FOOTER, error);
  if (payload->data == NULL)
    return TRC_RECORD_FAILED;
  return is_followed_by_checksum (payload->data, payload->value) ? TRC_RECORD_WHOLE
                                                                 : TRC_RECORD_DAMAGED;
}
