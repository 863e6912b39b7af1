/* SPDX-License-Identifier: MIT */

#include "trc-pprof-export.h"

#include "formats/common/trc-writer.h"

#define CHUNK_SIZE ((gsize) 256 << 10)

/* Table entries are written as samples first need them, since fields may interleave. */
typedef struct
{
  const TrcStacks *stacks;
  TrcWriter out;
  TrcIndex strings;             /* ids in the pool, numbered as the string table less 3 */
  TrcIndex functions, mappings; /* pairs of string ids; a number is the id less 1 */
  TrcIndex locations; /* chains of inlined frames: pairs of the chain so far and a frame */
  TrcIds is_written;  /* by the number of a chain */
  TrcIds frames, sample;
} Exporter;

/* The string table starts with the empty string, the type and the unit. */
enum
{
  TYPE_STRING = 1,
  UNIT_STRING,
  N_FIXED_STRINGS
};

static void
exporter_clear (Exporter *self)
{
  trc_writer_clear (&self->out);
  trc_index_clear (&self->strings);
  trc_index_clear (&self->functions);
  trc_index_clear (&self->mappings);
  trc_index_clear (&self->locations);
  trc_vec_clear (&self->is_written);
  trc_vec_clear (&self->frames);
  trc_vec_clear (&self->sample);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Exporter, exporter_clear)

/* Gives a key's number from 1, and whether it was just added. */
static gboolean
is_new (Exporter *self, TrcIndex *index, guint64 key, guint32 *id)
{
  gsize n_known = index->keys.len;

  *id = trc_index_add (index, key) + 1;
  self->out.out_of_memory |= *id == 0;
  return *id > n_known;
}

static guint64
add_string (Exporter *self, guint32 text_id)
{
  const char *text = trc_stacks_text (self->stacks, text_id);
  guint32 id;

  if (text_id == 0)
    return 0;
  if (is_new (self, &self->strings, text_id, &id))
    trc_writer_add_bytes (&self->out, 6, text, strlen (text));
  return (guint64) id - 1 + N_FIXED_STRINGS;
}

/* A Function or a Mapping, each of which is an id and two strings here. */
static guint32
add_entry (Exporter *self,
           TrcIndex *index,
           guint32 number,
           guint32 first_number,
           guint32 first,
           guint32 second_number,
           guint32 second)
{
  guint32 id = 0;

  if ((first != 0 || second != 0) && is_new (self, index, trc_pair (first, second), &id))
    {
      guint64 first_string = add_string (self, first), second_string = add_string (self, second);
      gsize start = trc_writer_begin (&self->out, number);

      trc_writer_add_varint (&self->out, 1, id);
      trc_writer_add_varint (&self->out, first_number, first_string);
      trc_writer_add_varint (&self->out, second_number, second_string);
      trc_writer_end (&self->out, start);
    }
  return id;
}

static guint32
add_function (Exporter *self, const TrcFrame *frame)
{
  return add_entry (self, &self->functions, 5, 2, frame->function, 4, frame->file);
}

/* `frames` are those of one location, innermost first. */
static void
write_location (Exporter *self, guint32 id, const guint32 *frames, gsize n_frames)
{
  const TrcFrame *all = self->stacks->frames.data, *physical = &all[frames[n_frames - 1]];
  guint32 mapping =
      add_entry (self, &self->mappings, 3, 5, physical->mapping, 6, physical->build_id);
  gsize start;

  for (gsize i = 0; i < n_frames; i++)
    add_function (self, &all[frames[i]]);

  start = trc_writer_begin (&self->out, 4);
  trc_writer_add_varint (&self->out, 1, id);
  trc_writer_add_varint (&self->out, 2, mapping);
  trc_writer_add_varint (&self->out, 3, physical->address);
  for (gsize i = 0; i < n_frames; i++)
    {
      guint32 function = add_function (self, &all[frames[i]]);
      gsize line;

      if (function == 0)
        continue;
      line = trc_writer_begin (&self->out, 4);
      trc_writer_add_varint (&self->out, 1, function);
      trc_writer_add_varint (&self->out, 2, all[frames[i]].line);
      trc_writer_add_varint (&self->out, 3, all[frames[i]].column);
      trc_writer_end (&self->out, line);
    }
  trc_writer_end (&self->out, start);
}

/* Whether a frame shares its location with the one that called it. A transform may have parted
 * them. */
static gboolean
is_inlined_into (const TrcStacks *stacks, guint32 frame, guint32 caller)
{
  const TrcFrame *inner = &stacks->frames.data[frame], *outer = &stacks->frames.data[caller];

  return inner->is_inlined && inner->function != 0 && outer->function != 0 &&
         inner->address == outer->address && inner->mapping == outer->mapping;
}

static gboolean
add_locations (Exporter *self, guint32 stack)
{
  guint32 id = 0;

  self->sample.len = self->frames.len = 0;
  while (stack != 0)
    {
      guint32 frame = trc_stacks_top (self->stacks, stack);

      stack = trc_stacks_parent (self->stacks, stack);
      is_new (self, &self->locations, trc_pair (id, frame), &id);
      if (!trc_vec_push (&self->frames, frame))
        return FALSE;
      if (is_inlined_into (self->stacks, frame, trc_stacks_top (self->stacks, stack)))
        continue;

      if (!trc_vec_extend (&self->is_written, (gsize) id + 1) || !trc_vec_push (&self->sample, id))
        return FALSE;
      if (!self->is_written.data[id])
        write_location (self, id, self->frames.data, self->frames.len);
      self->is_written.data[id] = TRUE;
      self->frames.len = id = 0;
    }
  return TRUE;
}

static void
write_sample (Exporter *self, guint32 stack, gint64 weight)
{
  gsize start, packed;

  self->out.out_of_memory |= !add_locations (self, stack);
  start = trc_writer_begin (&self->out, 2);
  packed = trc_writer_begin (&self->out, 1);
  TRC_VEC_FOREACH (id, &self->sample)
    trc_writer_add_raw (&self->out, *id);
  trc_writer_end (&self->out, packed);
  trc_writer_add_varint (&self->out, 2, (guint64) weight);
  trc_writer_end (&self->out, start);
}

static gboolean
flush (Exporter *self, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  gsize size = self->out.bytes.len;

  self->out.bytes.len = 0;
  return self->out.out_of_memory ? trc_fail_memory (error)
                                 : g_output_stream_write_all (stream, self->out.bytes.data, size,
                                                              NULL, cancellable, error);
}

gboolean
trc_pprof_export (const TrcStacks *stacks,
                  const gint64 *weights,
                  const char *type,
                  const char *unit,
                  GOutputStream *stream,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (GZlibCompressor) compressor =
      g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) gzip = g_converter_output_stream_new (stream, G_CONVERTER (compressor));
  g_auto (Exporter) self = { stacks };
  gsize start = trc_writer_begin (&self.out, 1);

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (gzip), FALSE);
  trc_writer_add_varint (&self.out, 1, TYPE_STRING);
  trc_writer_add_varint (&self.out, 2, UNIT_STRING);
  trc_writer_end (&self.out, start);
  trc_writer_add_bytes (&self.out, 6, "", 0);
  trc_writer_add_bytes (&self.out, 6, type, strlen (type));
  trc_writer_add_bytes (&self.out, 6, unit, strlen (unit));

  for (guint32 stack = 0; stack < trc_stacks_count (stacks); stack++)
    {
      if (weights[stack] != 0)
        write_sample (&self, stack, weights[stack]);
      if (self.out.bytes.len >= CHUNK_SIZE && !flush (&self, gzip, cancellable, error))
        return FALSE;
    }
  return flush (&self, gzip, cancellable, error) &&
         g_output_stream_close (gzip, cancellable, error);
}
