/* SPDX-License-Identifier: MIT */

#include "trc-chrome.h"

#include "base/trc-escape.h"

#define BUFFER_SIZE ((gsize) 256 << 10)
#define MAX_THREADS_PER_TRACK 64
/* JavaScript would round a larger integer, so those are written as text. */
#define MAX_EXACT (G_GINT64_CONSTANT (1) << 53)

void
trc_chrome_writer_init (TrcChromeWriter *writer,
                        GOutputStream *stream,
                        gboolean names_hosts,
                        GCancellable *cancellable)
{
  *writer = (TrcChromeWriter){ stream,
                               cancellable,
                               names_hosts,
                               g_string_new ("{\"displayTimeUnit\":\"ns\",\"traceEvents\":["),
                               .first_thread = 1,
                               .threads = g_ptr_array_new_with_free_func (
                                   (GDestroyNotify) g_array_unref) };
}

void
trc_chrome_writer_clear (TrcChromeWriter *writer)
{
  if (writer->buffer != NULL)
    g_string_free (g_steal_pointer (&writer->buffer), TRUE);
  g_clear_pointer (&writer->threads, g_ptr_array_unref);
  trc_reader_clear (&writer->reader);
  trc_index_clear (&writer->devices);
}

static void
begin_record (TrcChromeWriter *writer, const char *phase, const char *name, guint64 thread)
{
  GString *out = writer->buffer;

  g_string_append (out, writer->devices.keys.len > 0 ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
  g_string_append (out, phase);
  trc_append_json_text (g_string_append (out, "\",\"name\":"), name);
  trc_append_integer (g_string_append (out, ",\"pid\":"),
                      (gint64) writer->track->device->number + 1);
  trc_append_integer (g_string_append (out, ",\"tid\":"), (gint64) thread);
}

static void
add_name (TrcChromeWriter *writer, const char *what, guint64 thread, const char *name)
{
  begin_record (writer, "M", what, thread);
  trc_append_json_text (g_string_append (writer->buffer, ",\"args\":{\"name\":"), name);
  g_string_append (writer->buffer, "}}");
}

static void
enter_track (TrcChromeWriter *writer, const TrcTrack *track)
{
  writer->track = track;
  writer->first_thread += writer->threads->len;
  g_ptr_array_set_size (writer->threads, 0);

  if (trc_index_find (&writer->devices, track->device->number) == TRC_NONE)
    {
      g_autofree char *name = g_strjoin (
          " ", track->device->name, writer->names_hosts ? track->device->host->name : NULL, NULL);

      add_name (writer, "process_name", 0, name);
      trc_index_add (&writer->devices, track->device->number);
    }
}

/* Viewers require a thread's events to nest, and drop those that overlap in part.
 * So such an event goes to a further thread of the same name. */
static guint64
choose_thread (TrcChromeWriter *writer, gint64 start_ps, gint64 end_ps)
{
  for (guint i = 0;; i++)
    {
      GArray *open;

      if (i == writer->threads->len)
        {
          g_ptr_array_add (writer->threads, g_array_new (FALSE, FALSE, sizeof end_ps));
          add_name (writer, "thread_name", writer->first_thread + i, writer->track->name);
        }
      open = writer->threads->pdata[i];
      while (open->len > 0 && g_array_index (open, gint64, open->len - 1) <= start_ps)
        g_array_set_size (open, open->len - 1);

      if (open->len == 0 || g_array_index (open, gint64, open->len - 1) >= end_ps)
        g_array_append_val (open, end_ps);
      else if (i + 1 < MAX_THREADS_PER_TRACK)
        continue;
      return writer->first_thread + i;
    }
}

static void
append_microseconds (GString *out, gint64 time_ps)
{
  gint64 fraction = ABS (time_ps) % 1000000;

  trc_append_integer (g_string_append (out, time_ps < 0 ? "-" : ""), ABS (time_ps) / 1000000);
  if (fraction > 0)
    g_string_append_c (out, '.');
  for (gint64 place = 100000; fraction > 0; fraction %= place, place /= 10)
    g_string_append_c (out, (char) ('0' + fraction / place));
}

static void
append_arg (GString *out, const TrcArg *arg)
{
  g_autofree char *name = g_utf8_make_valid (arg->name, arg->name_size);
  g_autofree char *text = NULL;
  g_autoptr (GVariant) real = NULL;

  trc_append_json_text (g_string_append (out, out->str[out->len - 1] != '{' ? "," : ""), name);
  g_string_append_c (out, ':');
  if ((arg->type == TRC_ARG_INT || arg->type == TRC_ARG_UINT) && arg->integer < MAX_EXACT &&
      arg->integer > (arg->type == TRC_ARG_INT ? -MAX_EXACT : -1))
    trc_append_integer (out, arg->integer);
  else if (arg->type == TRC_ARG_DOUBLE)
    trc_append_json (out, real = g_variant_ref_sink (g_variant_new_double (arg->real)));
  else
    trc_append_json_text (out, text = trc_arg_to_text (arg));
}

static gboolean
flush (TrcChromeWriter *writer, GError **error)
{
  gboolean done = g_output_stream_write_all (writer->stream, writer->buffer->str,
                                             writer->buffer->len, NULL, writer->cancellable, error);

  g_string_truncate (writer->buffer, 0);
  return done;
}

gboolean
trc_chrome_writer_add (TrcChromeWriter *writer,
                       TrcEventRef event,
                       gboolean with_args,
                       GError **error)
{
  const TrcTrack *track = event.track;
  const TrcKind *kind = trc_event_kind (track, event.index);
  const TrcArgs *args = with_args
                            ? trc_reader_read_event (&writer->reader, track, event.index, error)
                            : &(TrcArgs){ 0 };
  GString *out = writer->buffer;

  if (args == NULL || !trc_args_check_size (args, error))
    return FALSE;
  if (track != writer->track)
    enter_track (writer, track);

  begin_record (writer, "X", kind->name,
                choose_thread (writer, trc_event_start (track, event.index),
                               trc_event_end (track, event.index)));
  append_microseconds (g_string_append (out, ",\"ts\":"), trc_event_start (track, event.index));
  append_microseconds (g_string_append (out, ",\"dur\":"), trc_event_duration (track, event.index));
  g_string_append (out, ",\"args\":{");
  if (kind->long_name != NULL && trc_args_find (args, TRC_KEY_LONG_NAME) == NULL)
    trc_append_json_text (g_string_append (out, "\"long_name\":"), kind->long_name);
  TRC_VEC_FOREACH (arg, &args->list)
    if (arg->type != TRC_ARG_BYTES)
      append_arg (out, arg);
  g_string_append (out, "}}");
  return out->len < BUFFER_SIZE || flush (writer, error);
}

gboolean
trc_chrome_writer_finish (TrcChromeWriter *writer, GError **error)
{
  g_string_append (writer->buffer, "\n]}\n");
  return flush (writer, error);
}
