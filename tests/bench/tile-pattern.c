/* SPDX-License-Identifier: MIT */

#include "tile.h"

#include "base/trc-index.h"
#include "load/trc-container.h"

static gint64
find_stat_key (const Trc__Pb__XPlane *plane, const char *name)
{
  for (gsize i = 0; i < plane->n_stat_metadata; i++)
    if (g_str_equal (plane->stat_metadata[i]->value->name, name))
      return plane->stat_metadata[i]->key;
  return -1;
}

static Trc__Pb__XSpace *
unpack (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  g_auto (TrcSpool) spool = { 0 };
  TrcJob job = TRC_JOB_INIT (NULL);
  g_autoptr (TrcSource) source = trc_container_open (file, &spool, &job, NULL, &error);
  g_auto (TrcWindow) window = TRC_WINDOW_INIT (source);

  g_assert_no_error (error);
  return trc__pb__xspace__unpack (NULL, trc_source_get_size (source),
                                  trc_window_get (&window, 0, trc_source_get_size (source), NULL));
}

static void
survey_line (Pattern *self, const Trc__Pb__XLine *line, gint64 op_key)
{
  g_assert_cmpuint (line->n_events, >, 0);
  self->n_events += line->n_events;
  for (gsize i = 0; i < line->n_events; i++)
    {
      Trc__Pb__XEvent *event = line->events[i];

      self->period_ps =
          MAX (self->period_ps, line->timestamp_ns * 1000 + event->offset_ps + event->duration_ps);
      for (gsize j = 0; j < event->n_stats; j++)
        if (event->stats[j]->metadata_id == op_key)
          g_ptr_array_add (self->ops, event);
    }
}

void
pattern_load (Pattern *self, const char *path, guint64 seed)
{
  *self = (Pattern){ .space = unpack (path),
                     .ops = g_ptr_array_new (),
                     .names = g_hash_table_new (g_int64_hash, g_int64_equal),
                     .seed = seed };
  g_assert_nonnull (self->space);
  for (gsize i = 0; i < self->space->n_planes; i++)
    if (g_str_equal (self->space->planes[i]->name, "/host:CPU"))
      self->host = self->space->planes[i];
  g_assert_nonnull (self->host);

  self->link_keys[0] = find_stat_key (self->host, "_p");
  self->link_keys[1] = find_stat_key (self->host, "_c");
  for (gsize i = 0; i < self->host->n_event_metadata; i++)
    g_hash_table_insert (self->names, &self->host->event_metadata[i]->key,
                         self->host->event_metadata[i]->value->name);
  for (gsize i = 0; i < self->host->n_lines; i++)
    survey_line (self, self->host->lines[i], find_stat_key (self->host, "hlo_op"));
  g_assert_cmpuint (self->ops->len, >, 0);
}

void
pattern_clear (Pattern *self)
{
  g_hash_table_unref (self->names);
  g_ptr_array_unref (self->ops);
  trc__pb__xspace__free_unpacked (self->space, NULL);
}

guint64
pattern_random (const Pattern *self, guint64 number)
{
  return trc_mix (trc_mix (self->seed + 1) + number);
}

Placed
pattern_place (const Pattern *self, const Trc__Pb__XLine *line, guint64 number)
{
  const Trc__Pb__XEvent *event = line->events[number % line->n_events];
  guint64 tile = number / line->n_events;
  gint64 pace = 900 + (gint64) (pattern_random (self, tile) % 100);
  gint64 start_ps = line->timestamp_ns * 1000 + event->offset_ps;

  return (Placed){ event, tile, (gint64) tile * self->period_ps + start_ps / 1000 * pace,
                   event->duration_ps / 1000 * pace };
}
