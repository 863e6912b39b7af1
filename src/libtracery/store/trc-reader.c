/* SPDX-License-Identifier: MIT */

#include "trc-reader.h"

void
trc_reader_clear (TrcReader *reader)
{
  trc_window_clear (&reader->events);
  for (guint i = 0; i < TRC_READER_SPARES; i++)
    trc_window_clear (&reader->earlier[i]);
  trc_window_clear (&reader->kinds);
  trc_args_clear (&reader->args);
}

void
trc_reader_set_copies (TrcReader *reader, TrcSource *copies)
{
  reader->copies = copies;
  trc_window_set_source (&reader->events, NULL);
}

static inline gboolean
is_near (const TrcWindow *window, const TrcSource *source, guint64 offset)
{
  return window->source == source && offset - window->offset < 2 * (guint64) window->size;
}

/* The events of a track may alternate between a few parts of the file, each in order: one for each
 * category, say. Every part keeps a window, so that it is read as a stream. */
static void
choose_window (TrcReader *reader, const TrcSource *source, guint64 offset)
{
  TrcWindow chosen;
  guint i = 0;

  if (is_near (&reader->events, source, offset))
    return;

  while (i + 1 < TRC_READER_SPARES && !is_near (&reader->earlier[i], source, offset))
    i++;

  chosen = reader->earlier[i];
  memmove (reader->earlier + 1, reader->earlier, i * sizeof chosen);
  reader->earlier[0] = reader->events;
  reader->events = chosen;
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
      /* The events of other formats are gathered, where they are scattered. */
      if (device->decoder->load_event == NULL)
        choose_window (reader, device->host->source, event_offset);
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
