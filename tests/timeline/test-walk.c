/* SPDX-License-Identifier: MIT */

/* The fast walk and protobuf-c must agree on seeded random XSpace messages. */

#include "test-proto.h"
#include "test-util.h"
#include "xspace.pb-c.h"

#define N_KEYS 12

typedef struct
{
  GRand *rng;
  GByteArray *out;
  gint64 keys[N_KEYS];
} Writer;

static gboolean
chance (Writer *self, int percent)
{
  return g_rand_int_range (self->rng, 0, 100) < percent;
}

/* Every length of varint is equally likely. */
static gint64
random_number (Writer *self, int max_bits)
{
  guint64 high = g_rand_int (self->rng);
  guint64 bits = high << 32 | g_rand_int (self->rng);

  return (gint64) (bits >> (64 - g_rand_int_range (self->rng, 1, max_bits + 1)));
}

static gint64
random_key (Writer *self)
{
  return self->keys[g_rand_int_range (self->rng, 0, N_KEYS)];
}

static void
maybe_write_unknown (Writer *self)
{
  if (chance (self, 3))
    test_pb_int (self->out, 20, random_number (self, 64));
  if (chance (self, 3))
    test_pb_double (self->out, 300, 1.5);
  if (chance (self, 3))
    test_pb_string (self->out, 70000, "unknown");
}

static void
write_stat (Writer *self, guint field)
{
  /* Looks like events, to mislead a slice that starts inside it. */
  static const char decoy[] =
      "\x22\x04\x08\x01\x10\x05\x22\x04\x08\x01\x10\x06\x22\x7f\x08\x01\x10\x07";
  guint mark = test_pb_begin (self->out, field);
  int type = g_rand_int_range (self->rng, 2, 8);

  test_pb_int (self->out, 1, random_key (self));
  if (type == 2)
    test_pb_double (self->out, 2, g_rand_double (self->rng));
  else if (type == 5 || type == 6)
    test_pb_bytes (self->out, type, decoy, g_rand_int (self->rng) % sizeof decoy);
  else
    test_pb_int (self->out, type, type == 7 ? random_key (self) : random_number (self, 64));
  maybe_write_unknown (self);
  test_pb_end (self->out, mark);
}

/* Most events are laid out as recorders do it. The others have fields missing, repeated or in any
 * order. */
static void
write_event (Writer *self)
{
  guint mark = test_pb_begin (self->out, 4);
  gboolean usual = chance (self, 70);

  for (int i = 0, count = g_rand_int_range (self->rng, 0, 7); i < count; i++)
    {
      int field = usual ? MIN (i + 1, 4) : g_rand_int_range (self->rng, 1, 6);

      if (field == 4)
        write_stat (self, 4);
      else
        test_pb_int (self->out, field,
                     field == 1   ? random_key (self)
                     : field == 2 ? random_number (self, 57) * (chance (self, 5) ? -1 : 1)
                                  : random_number (self, 40));
      if (!usual)
        maybe_write_unknown (self);
    }
  test_pb_end (self->out, mark);
}

static void
write_line (Writer *self, int id, int n_events)
{
  guint mark = test_pb_begin (self->out, 3);
  int header_at = chance (self, 50) ? 0 : g_rand_int_range (self->rng, 0, n_events + 1);

  for (int i = 0; i <= n_events; i++)
    {
      if (i == header_at)
        {
          g_autofree char *name = g_strdup_printf ("line %d", id);

          test_pb_int (self->out, 1, id);
          test_pb_string (self->out, 2, name);
          test_pb_int (self->out, 3, random_number (self, 40));
          maybe_write_unknown (self);
        }
      if (i < n_events)
        write_event (self);
    }
  test_pb_end (self->out, mark);
}

static void
write_entry (Writer *self, guint field, int number)
{
  g_autofree char *name = g_strdup_printf ("name %u.%d", field, number);
  guint entry = test_pb_begin (self->out, field);
  guint value;

  test_pb_int (self->out, 1, self->keys[number]);
  value = test_pb_begin (self->out, 2);
  test_pb_string (self->out, 2, name);
  if (field == 4 && chance (self, 30))
    test_pb_string (self->out, 4, name + strlen ("name "));
  while (field == 4 && chance (self, 40))
    write_stat (self, 5);
  test_pb_end (self->out, value);
  test_pb_end (self->out, entry);
}

static GBytes *
write_space (guint32 seed, int max_events)
{
  g_autoptr (GRand) rng = g_rand_new_with_seed (seed);
  Writer self = { rng, g_byte_array_new () };
  int n_lines = 0;

  do
    {
      guint mark = test_pb_begin (self.out, 1);

      for (int i = 1; i < N_KEYS; i++)
        self.keys[i] = (random_number (&self, 64) & ~15) | i;
      test_pb_string (self.out, 2, "/host:CPU");
      do
        write_line (&self, ++n_lines, g_rand_int_range (rng, 0, max_events));
      while (chance (&self, 50));
      for (int i = 0; i < 2 * N_KEYS; i++)
        write_entry (&self, 4 + i / N_KEYS, i % N_KEYS);
      test_pb_end (self.out, mark);
    }
  while (chance (&self, 40));
  return g_byte_array_free_to_bytes (self.out);
}

static const char *
stat_name (const Trc__Pb__XPlane *plane, gint64 key)
{
  for (gsize i = 0; i < plane->n_stat_metadata; i++)
    if (plane->stat_metadata[i]->key == key)
      return plane->stat_metadata[i]->value->name;
  g_assert_not_reached ();
}

static const Trc__Pb__XEventMetadata *
find_metadata (const Trc__Pb__XPlane *plane, gint64 key)
{
  for (gsize i = 0; i < plane->n_event_metadata; i++)
    if (plane->event_metadata[i]->key == key)
      return plane->event_metadata[i]->value;
  g_assert_not_reached ();
}

static GVariant *
stat_value (const Trc__Pb__XPlane *plane, const Trc__Pb__XStat *stat)
{
  switch (stat->value_case)
    {
    case TRC__PB__XSTAT__VALUE_DOUBLE_VALUE:
      return g_variant_new_double (stat->double_value);
    case TRC__PB__XSTAT__VALUE_UINT64_VALUE:
      return g_variant_new_uint64 (stat->uint64_value);
    case TRC__PB__XSTAT__VALUE_INT64_VALUE:
      return g_variant_new_int64 (stat->int64_value);
    case TRC__PB__XSTAT__VALUE_STR_VALUE:
      return g_variant_new_string (stat->str_value);
    case TRC__PB__XSTAT__VALUE_BYTES_VALUE:
      return g_variant_new_parsed ("{'bytes': <%t>}", (guint64) stat->bytes_value.len);
    default:
      return g_variant_new_string (stat_name (plane, (gint64) stat->ref_value));
    }
}

static void
check_args (TraceryEvent *event, const Trc__Pb__XPlane *plane, const Trc__Pb__XEvent *message)
{
  const Trc__Pb__XEventMetadata *metadata = find_metadata (plane, message->metadata_id);
  g_autoptr (GHashTable) wanted =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_variant_unref);
  g_autoptr (GVariant) args = tracery_event_get_args (event, NULL);
  GVariantIter iter;
  const char *name;
  GVariant *value;

  for (gsize i = 0; i < metadata->n_stats + message->n_stats; i++)
    {
      const Trc__Pb__XStat *stat =
          i < metadata->n_stats ? metadata->stats[i] : message->stats[i - metadata->n_stats];

      g_hash_table_insert (wanted, (gpointer) stat_name (plane, stat->metadata_id),
                           g_variant_ref_sink (stat_value (plane, stat)));
    }
  g_assert_cmpuint (g_variant_iter_init (&iter, args), ==, g_hash_table_size (wanted));
  while (g_variant_iter_loop (&iter, "{&sv}", &name, &value))
    g_assert_cmpvariant (value, g_hash_table_lookup (wanted, name));
}

static gint64
offset_ps (const Trc__Pb__XEvent *event)
{
  return event->data_case == TRC__PB__XEVENT__DATA_OFFSET_PS ? event->offset_ps : 0;
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  const Trc__Pb__XEvent *first = *(Trc__Pb__XEvent *const *) a,
                        *second = *(Trc__Pb__XEvent *const *) b;

  if (offset_ps (first) != offset_ps (second))
    return offset_ps (first) < offset_ps (second) ? -1 : 1;
  return (first->duration_ps < second->duration_ps) - (first->duration_ps > second->duration_ps);
}

static void
check_line (TraceryDocument *document, const Trc__Pb__XPlane *plane, const Trc__Pb__XLine *line)
{
  g_autoptr (TraceryTrack) track = test_dup_track (document, line->name);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();

  for (gsize i = 0; i < line->n_events; i++)
    if (line->events[i]->data_case != TRC__PB__XEVENT__DATA_NUM_OCCURRENCES)
      g_ptr_array_add (wanted, line->events[i]);
  g_ptr_array_sort (wanted, compare_events);

  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (track)), ==, wanted->len);
  for (guint i = 0; i < wanted->len; i++)
    {
      g_autoptr (TraceryEvent) event = g_list_model_get_item (G_LIST_MODEL (track), i);
      const Trc__Pb__XEvent *message = wanted->pdata[i];
      const Trc__Pb__XEventMetadata *metadata = find_metadata (plane, message->metadata_id);

      g_assert_cmpint (tracery_event_get_start (event), ==,
                       line->timestamp_ns * 1000 + offset_ps (message));
      g_assert_cmpint (tracery_event_get_duration (event), ==, message->duration_ps);
      g_assert_cmpstr (tracery_event_get_name (event), ==,
                       *metadata->display_name != '\0' ? metadata->display_name : metadata->name);
      if (wanted->len < 1000 || i % 50 == 0)
        check_args (event, plane, message);
    }
}

static void
check_seed (guint32 seed, int max_events)
{
  g_autoptr (GBytes) bytes = write_space (seed, max_events);
  g_autofree char *path = seed % 2 ? test_write_file ("random.xplane.pb", bytes) : NULL;
  g_autoptr (TraceryDocument) document =
      path != NULL ? test_load_path (path) : test_load_bytes (bytes, NULL);
  Trc__Pb__XSpace *space =
      trc__pb__xspace__unpack (NULL, g_bytes_get_size (bytes), g_bytes_get_data (bytes, NULL));

  g_assert_nonnull (space);
  g_assert_nonnull (document);
  g_assert_cmpuint (g_list_model_get_n_items (tracery_document_get_diagnostics (document)), ==, 0);
  g_assert_cmpuint (g_list_model_get_n_items (tracery_document_get_devices (document)), ==,
                    space->n_planes);
  for (gsize i = 0; i < space->n_planes; i++)
    for (gsize j = 0; j < space->planes[i]->n_lines; j++)
      check_line (document, space->planes[i], space->planes[i]->lines[j]);
  trc__pb__xspace__free_unpacked (space, NULL);
}

static void
test_short_lines (void)
{
  for (guint32 seed = 0; seed < 300; seed++)
    check_seed (seed, 40);
}

static void
test_lines_of_many_slices (void)
{
  for (guint32 seed = 0; seed < 4; seed++)
    check_seed (seed, 120000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/walk/short-lines", test_short_lines);
  g_test_add_func ("/walk/lines-of-many-slices", test_lines_of_many_slices);
  return g_test_run ();
}
