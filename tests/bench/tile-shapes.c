/* SPDX-License-Identifier: MIT */

/* The shapes of capture that strain a reader in different ways. */

#include "tile.h"

#define N_GPUS 8
#define N_TPUS 4
#define N_NAMES 1000000
#define N_HOSTS 256
#define N_HOST_TRACKS 40
#define N_OVERLAPPING 10000
#define KERNELS_IN_STEP 2000
#define US G_GINT64_CONSTANT (1000000)
#define SLOT_PS (100 * US)

/* Ids for what the pattern's tables lack. */
enum
{
  STAT_THREAD = 1 << 13,
  STAT_CORRELATION,
  STAT_DETAILS,
  STAT_ROOT,
  STAT_STEP,
  STAT_TF_OP,
  STAT_SOURCE
};
enum
{
  EVENT_LAUNCH = 1 << 13,
  EVENT_STEP
};

static void
write_name (Sink *sink, guint field, gint64 key, const char *name)
{
  guint entry = test_pb_begin (sink->out, field);
  guint value;

  test_pb_int (sink->out, 1, key);
  value = test_pb_begin (sink->out, 2);
  test_pb_string (sink->out, 2, name);
  test_pb_end (sink->out, value);
  test_pb_end (sink->out, entry);
}

/* For planes and lines alike. */
static off_t
begin_named (Sink *sink, guint field, gint64 id, const char *name)
{
  off_t mark = sink_begin (sink, field);

  test_pb_int (sink->out, 1, id);
  test_pb_string (sink->out, 2, name);
  return mark;
}

static void
end_plane (Sink *sink, const Pattern *pattern, off_t mark)
{
  for (gsize i = 0; i < pattern->host->n_event_metadata; i++)
    sink_message (sink, 4, pattern->host->event_metadata[i]);
  write_name (sink, 4, EVENT_LAUNCH, "cuLaunchKernel");
  write_name (sink, 4, EVENT_STEP, "train");
  for (gsize i = 0; i < pattern->host->n_stat_metadata; i++)
    sink_message (sink, 5, pattern->host->stat_metadata[i]);
  sink_end (sink, mark);
}

/* Adds the planes without events, which hold the programs and the start time. */
static void
end_space (Sink *sink, const Pattern *pattern)
{
  for (gsize i = 0; i < pattern->space->n_planes; i++)
    if (pattern->space->planes[i]->n_lines == 0)
      sink_message (sink, 1, pattern->space->planes[i]);
  sink_close (sink);
}

static void
write_stat (Sink *sink, guint field, gint64 key, gint64 number, const char *text)
{
  guint mark = test_pb_begin (sink->out, field);

  test_pb_int (sink->out, 1, key);
  if (text != NULL)
    test_pb_string (sink->out, 5, text);
  else
    test_pb_int (sink->out, 4, number);
  test_pb_end (sink->out, mark);
}

static guint
begin_event (Sink *sink, gint64 key, gint64 start_ps, gint64 duration_ps)
{
  guint mark;

  sink_spill (sink);
  mark = test_pb_begin (sink->out, 4);
  test_pb_int (sink->out, 1, key);
  test_pb_int (sink->out, 2, start_ps);
  if (duration_ps != 0)
    test_pb_int (sink->out, 3, duration_ps);
  return mark;
}

/* Links get new ids in each tile, so that they stay within it. */
static guint
begin_placed (Sink *sink, const Pattern *pattern, Placed placed)
{
  guint mark = begin_event (sink, placed.event->metadata_id, placed.start_ps, placed.duration_ps);

  for (gsize i = 0; i < placed.event->n_stats; i++)
    {
      const Trc__Pb__XStat *stat = placed.event->stats[i];

      if (stat->metadata_id == pattern->link_keys[0] || stat->metadata_id == pattern->link_keys[1])
        write_stat (sink, 4, stat->metadata_id, (gint64) (stat->uint64_value + (placed.tile << 40)),
                    NULL);
      else
        sink_message (sink, 4, stat);
    }
  return mark;
}

/* Line `number`'s part of `n_events`; the parts add up exactly. */
static guint64
share (const Pattern *pattern, gsize number, guint64 n_events)
{
  guint64 before = 0;

  for (gsize i = 0; i < number; i++)
    before += pattern->host->lines[i]->n_events;
  return (before + pattern->host->lines[number]->n_events) * n_events / pattern->n_events -
         before * n_events / pattern->n_events;
}

static guint64
split (guint64 n_events, guint part, guint n_parts)
{
  return (n_events + part) / n_parts;
}

/* Stepping by a prime larger than any count visits every event once, in no order. */
#define SHUFFLE 2654435761U

static void
write_host (const Pattern *pattern,
            guint64 n_events,
            guint n_copies,
            guint64 stride,
            const char *hostname,
            const char *path)
{
  Sink sink = sink_open (path);
  off_t plane;

  /* Real files differ at their ends. Those that do not are compared in full, as possible copies. */
  test_pb_string (sink.out, 4, hostname);
  plane = begin_named (&sink, 1, 0, "/host:CPU");

  for (gsize i = 0; i < n_copies * pattern->host->n_lines; i++)
    {
      const Trc__Pb__XLine *line = pattern->host->lines[i / n_copies];
      guint64 count = split (share (pattern, i / n_copies, n_events), i % n_copies, n_copies);
      off_t mark = begin_named (&sink, 3, (gint64) i, line->name);

      for (guint64 j = 0; j < count; j++)
        {
          Placed placed = pattern_place (pattern, line, j * stride % count);

          placed.tile = placed.tile * n_copies + i % n_copies;
          test_pb_end (sink.out, begin_placed (&sink, pattern, placed));
        }
      sink_end (&sink, mark);
    }
  end_plane (&sink, pattern, plane);
  end_space (&sink, pattern);
}

static void
write_threads (const Pattern *pattern, guint64 n_events, const char *path)
{
  write_host (pattern, n_events, 1, 1, "host", path);
}

static void
write_unsorted (const Pattern *pattern, guint64 n_events, const char *path)
{
  write_host (pattern, n_events, 1, SHUFFLE, "host", path);
}

static void
write_hosts (const Pattern *pattern, guint64 n_events, const char *path)
{
  g_assert_no_errno (g_mkdir_with_parents (path, 0777));
  for (guint i = 0; i < N_HOSTS; i++)
    {
      g_autofree char *hostname = g_strdup_printf ("host-%u", i);
      g_autofree char *file = g_strdup_printf ("%s/%s.xplane.pb", path, hostname);

      write_host (pattern, split (n_events, i, N_HOSTS),
                  MAX (1, N_HOST_TRACKS / pattern->host->n_lines), 1, hostname, file);
    }
}

/* The threads take turns on one line, inside one event that spans it all. */
static void
write_one_line (const Pattern *pattern, guint64 n_events, const char *path)
{
  gint64 round_ps = pattern->period_ps * (gint64) pattern->host->n_lines;
  Sink sink = sink_open (path);
  off_t plane = begin_named (&sink, 1, 0, "/host:CPU");
  off_t mark = begin_named (&sink, 3, 1, "all threads");

  test_pb_end (sink.out, begin_event (&sink, EVENT_STEP, 0,
                                      (gint64) (n_events / pattern->n_events + 1) * round_ps));
  for (guint64 turn = 0, done = 1; done < n_events; turn++)
    {
      const Trc__Pb__XLine *line = pattern->host->lines[turn % pattern->host->n_lines];
      guint64 tile = turn / pattern->host->n_lines;

      for (guint64 i = 0; i < line->n_events && done < n_events; i++, done++)
        {
          Placed placed = pattern_place (pattern, line, tile * line->n_events + i);
          guint event;

          placed.start_ps += (gint64) (turn - tile) * pattern->period_ps;
          event = begin_placed (&sink, pattern, placed);
          write_stat (&sink, 4, STAT_THREAD, line->id, NULL);
          test_pb_end (sink.out, event);
        }
    }
  sink_end (&sink, mark);
  write_name (&sink, 5, STAT_THREAD, "thread");
  end_plane (&sink, pattern, plane);
  end_space (&sink, pattern);
}

/* The pattern's ops one after another, each in a slot of its own. */
static Placed
place_op (const Pattern *pattern, guint64 number)
{
  const Trc__Pb__XEvent *op = pattern->ops->pdata[number % pattern->ops->len];

  return (Placed){ op, number / pattern->ops->len, (gint64) number * SLOT_PS + 10 * US,
                   US + (op->duration_ps + (gint64) (pattern_random (pattern, number) % US)) %
                            (80 * US) };
}

static void
write_launches (Sink *sink, guint gpu, guint64 n_events, guint64 *n_kernels)
{
  off_t line = begin_named (sink, 3, gpu, "launcher");

  /* Half of the events are the kernels, which follow in their own plane. */
  for (*n_kernels = 0; n_events > 0;)
    {
      gint64 start_ps = (gint64) *n_kernels * SLOT_PS;
      guint mark;

      if (n_events == 1 || *n_kernels % KERNELS_IN_STEP == 0)
        {
          mark = begin_event (sink, EVENT_STEP, start_ps, KERNELS_IN_STEP * SLOT_PS);
          write_stat (sink, 4, STAT_ROOT, 1, NULL);
          write_stat (sink, 4, STAT_STEP, (gint64) (*n_kernels / KERNELS_IN_STEP), NULL);
          test_pb_end (sink->out, mark);
          n_events--;
        }
      if (n_events >= 2)
        {
          mark = begin_event (sink, EVENT_LAUNCH, start_ps, 5 * US);
          write_stat (sink, 4, STAT_CORRELATION, (gint64) ((*n_kernels)++ * N_GPUS + gpu), NULL);
          test_pb_end (sink->out, mark);
          n_events -= 2;
        }
    }
  sink_end (sink, line);
}

static void
write_gpus (const Pattern *pattern, guint64 n_events, const char *path)
{
  Sink sink = sink_open (path);
  off_t plane = begin_named (&sink, 1, 0, "/host:CPU");
  guint64 n_kernels[N_GPUS];

  for (guint gpu = 0; gpu < N_GPUS; gpu++)
    write_launches (&sink, gpu, split (n_events, gpu, N_GPUS), &n_kernels[gpu]);
  write_name (&sink, 5, STAT_CORRELATION, "correlation_id");
  write_name (&sink, 5, STAT_ROOT, "_r");
  write_name (&sink, 5, STAT_STEP, "step_num");
  end_plane (&sink, pattern, plane);

  for (guint gpu = 0; gpu < N_GPUS; gpu++)
    {
      g_autofree char *name = g_strdup_printf ("/device:GPU:%u", gpu);
      off_t line;

      plane = begin_named (&sink, 1, gpu, name);
      line = begin_named (&sink, 3, 13, "Stream #13(Compute)");
      for (guint64 i = 0; i < n_kernels[gpu]; i++)
        {
          Placed placed = place_op (pattern, i);
          guint mark;

          placed.tile = placed.tile * N_GPUS + gpu;
          mark = begin_placed (&sink, pattern, placed);
          write_stat (&sink, 4, STAT_CORRELATION, (gint64) (i * N_GPUS + gpu), NULL);
          write_stat (&sink, 4, STAT_DETAILS, 0, "regs:32 grid:8,1,1");
          test_pb_end (sink.out, mark);
        }
      sink_end (&sink, line);
      write_name (&sink, 5, STAT_CORRELATION, "correlation_id");
      write_name (&sink, 5, STAT_DETAILS, "kernel_details");
      end_plane (&sink, pattern, plane);
    }
  end_space (&sink, pattern);
}

static void
write_instruction (Sink *sink, const Pattern *pattern, gint64 key, guint64 number)
{
  const char *op =
      g_hash_table_lookup (pattern->names, &place_op (pattern, number).event->metadata_id);
  g_autofree char *name = g_strdup_printf ("%s.%" G_GUINT64_FORMAT, op, number);
  g_autofree char *text =
      g_strdup_printf ("%%%s = f32[1024,256]{1,0:T(8,128)} fusion(f32[1024,256] %%p)", name);
  g_autofree char *scope =
      g_strdup_printf ("jit(step)/layer_%u/%s:", (guint) (number / 64 % 100), op);
  g_autofree char *source = g_strdup_printf ("model.py:%u", (guint) (number / 8 % 500 + 1));
  guint entry, value;

  sink_spill (sink);
  entry = test_pb_begin (sink->out, 4);
  test_pb_int (sink->out, 1, key);
  value = test_pb_begin (sink->out, 2);
  test_pb_string (sink->out, 2, text);
  test_pb_string (sink->out, 4, name);
  write_stat (sink, 5, STAT_TF_OP, 0, scope);
  write_stat (sink, 5, STAT_SOURCE, 0, source);
  test_pb_end (sink->out, value);
  test_pb_end (sink->out, entry);
}

static void
write_tpu (const Pattern *pattern, guint64 n_events, const char *path)
{
  guint64 n_names = MAX (1, MIN (n_events, N_NAMES) / N_TPUS);
  Sink sink = sink_open (path);

  for (guint tpu = 0; tpu < N_TPUS; tpu++)
    {
      g_autofree char *name = g_strdup_printf ("/device:TPU:%u", tpu);
      off_t plane = begin_named (&sink, 1, tpu, name);
      off_t line = begin_named (&sink, 3, 3, "XLA Ops");

      for (guint64 i = 0; i < split (n_events, tpu, N_TPUS); i++)
        {
          Placed placed = place_op (pattern, i);

          test_pb_end (sink.out, begin_event (&sink, (gint64) (i % n_names) + 1, placed.start_ps,
                                              placed.duration_ps));
        }
      sink_end (&sink, line);
      for (guint64 i = 0; i < n_names; i++)
        write_instruction (&sink, pattern, (gint64) i + 1, tpu * n_names + i);
      write_name (&sink, 5, STAT_TF_OP, "tf_op");
      write_name (&sink, 5, STAT_SOURCE, "source");
      sink_end (&sink, plane);
    }
  sink_close (&sink);
}

/* Flights of stairs: within one, every event overlaps every other and none holds another. */
static void
write_overlap (const Pattern *pattern, guint64 n_events, const char *path)
{
  Sink sink = sink_open (path);
  off_t plane = begin_named (&sink, 1, 0, "/host:CPU");
  off_t line = begin_named (&sink, 3, 1, "overlapping");

  for (guint64 i = 0; i < n_events; i++)
    {
      Placed placed = place_op (pattern, i);

      placed.start_ps = (gint64) (i + i / N_OVERLAPPING * N_OVERLAPPING) * US;
      placed.duration_ps = N_OVERLAPPING * US;
      test_pb_end (sink.out, begin_placed (&sink, pattern, placed));
    }
  sink_end (&sink, line);
  end_plane (&sink, pattern, plane);
  end_space (&sink, pattern);
}

static void
write_trace (const Pattern *pattern, guint64 n_events, const char *path)
{
  Sink sink = sink_open (path);
  guint entry = test_pb_begin (sink.out, 1), device = test_pb_begin (sink.out, 2);

  test_pb_string (sink.out, 1, "/host:CPU");
  test_pb_end (sink.out, device);
  test_pb_end (sink.out, entry);
  for (gsize i = 0; i < pattern->host->n_lines; i++)
    for (guint64 j = 0, count = share (pattern, i, n_events); j < count; j++)
      {
        /* Neighbours change places, as when events are stored by their ends. */
        Placed placed = pattern_place (pattern, pattern->host->lines[i], j ^ 1);
        guint mark = test_pb_begin (sink.out, 4);

        test_pb_int (sink.out, 2, (gint64) i);
        test_pb_string (sink.out, 3,
                        g_hash_table_lookup (pattern->names, &placed.event->metadata_id));
        test_pb_int (sink.out, 9, placed.start_ps);
        test_pb_int (sink.out, 10, placed.duration_ps);
        test_pb_end (sink.out, mark);
        sink_spill (&sink);
      }
  sink_close (&sink);
}

const Shape shapes[] = {
  { "threads", write_threads }, { "one-line", write_one_line }, { "gpus", write_gpus },
  { "tpu", write_tpu },         { "hosts", write_hosts },       { "unsorted", write_unsorted },
  { "overlap", write_overlap }, { "trace", write_trace },       { NULL },
};
