/* SPDX-License-Identifier: MIT */

#include "trc-reader.h"

void
trc_reader_clear (TrcReader *reader)
{
  trc_window_clear (&reader->events);
  trc_window_clear (&reader->kinds);
  trc_args_clear (&reader->args);
}

void
trc_reader_set_copies (TrcReader *reader, TrcSource *copies)
{
  reader->copies = copies;
  trc_window_set_source (&reader->events, NULL);
}

static const TrcArgs *
read_args (TrcReader *reader,
           const TrcDevice *device,
           guint64 kind_offset,
           guint64 event_offset,
           GError **error)
{
  gboolean done = TRUE;

  trc_args_reset (&reader->args);
  if (kind_offset != 0)
    {
      trc_window_set_source (&reader->kinds, device->host->source);
      done = device->decoder->read_kind (device, &reader->kinds, kind_offset, &reader->args, error);
      reader->args.n_shared = reader->args.list.len;
    }
  if (done && event_offset != TRC_NO_ARGS)
    {
      trc_window_set_source (&reader->events,
                             reader->copies != NULL ? reader->copies : device->host->source);
      done =
          device->decoder->read_event (device, &reader->events, event_offset, &reader->args, error);
    }
  if (done)
    return &reader->args;

  g_prefix_error (error, "%s: ", device->host->file_name);
  return NULL;
}

const TrcArgs *
trc_reader_read_kind (TrcReader *reader, const TrcDevice *device, guint32 kind, GError **error)
{
  return read_args (reader, device, device->kinds.data[kind].args_offset, TRC_NO_ARGS, error);
}

const TrcArgs *
trc_reader_read_own (TrcReader *reader, const TrcDevice *device, guint64 tag, GError **error)
{
  return read_args (reader, device, 0, trc_tag_offset (tag), error);
}

const TrcArgs *
trc_reader_read_all (TrcReader *reader, const TrcDevice *device, guint64 tag, GError **error)
{
  return read_args (reader, device, device->kinds.data[trc_tag_kind (tag)].args_offset,
                    trc_tag_offset (tag), error);
}
