/* SPDX-License-Identifier: MIT */

#include "test-xspace.h"

#include "test-proto.h"
#include "test-util.h"

typedef enum
{
  IN_SPACE,
  IN_PLANE,
  IN_LINE,
  IN_EVENT
} Level;

struct TestXSpace
{
  GByteArray *out;
  Level level;
  guint marks[IN_EVENT + 1];
  gint64 n_lines;
  /* Of the open plane. A name's key is its position, counted from 1. */
  GPtrArray *event_names;
  GPtrArray *stat_names;
};

TestXSpace *
test_xspace_new (void)
{
  TestXSpace *self = g_new0 (TestXSpace, 1);

  self->out = g_byte_array_new ();
  self->event_names = g_ptr_array_new_with_free_func (g_free);
  self->stat_names = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
test_xspace_free (TestXSpace *self)
{
  g_byte_array_unref (self->out);
  g_ptr_array_unref (self->event_names);
  g_ptr_array_unref (self->stat_names);
  g_free (self);
}

static gint64
get_key (GPtrArray *names, const char *name)
{
  guint position;

  if (g_ptr_array_find_with_equal_func (names, name, g_str_equal, &position))
    return position + 1;
  g_ptr_array_add (names, g_strdup (name));
  return names->len;
}

static void
flush_names (GByteArray *out, guint field, GPtrArray *names)
{
  for (guint i = 0; i < names->len; i++)
    {
      guint entry = test_pb_begin (out, field);
      guint value;

      test_pb_int (out, 1, i + 1);
      value = test_pb_begin (out, 2);
      test_pb_int (out, 1, i + 1);
      test_pb_string (out, 2, names->pdata[i]);
      test_pb_end (out, value);
      test_pb_end (out, entry);
    }
  g_ptr_array_set_size (names, 0);
}

static void
close_to (TestXSpace *self, Level level)
{
  g_assert_cmpint (self->level, >=, level);
  for (; self->level > level; self->level--)
    {
      if (self->level == IN_PLANE)
        {
          flush_names (self->out, 4, self->event_names);
          flush_names (self->out, 5, self->stat_names);
        }
      test_pb_end (self->out, self->marks[self->level]);
    }
}

static void
open_level (TestXSpace *self, Level level, guint field)
{
  close_to (self, level - 1);
  self->marks[level] = test_pb_begin (self->out, field);
  self->level = level;
}

void
test_xspace_plane (TestXSpace *self, const char *name)
{
  open_level (self, IN_PLANE, 1);
  test_pb_string (self->out, 2, name);
}

void
test_xspace_line (TestXSpace *self, const char *name, gint64 timestamp_ns)
{
  open_level (self, IN_LINE, 3);
  test_pb_int (self->out, 1, ++self->n_lines);
  test_pb_string (self->out, 2, name);
  test_pb_int (self->out, 3, timestamp_ns);
}

void
test_xspace_event (TestXSpace *self, const char *name, gint64 offset_ps, gint64 duration_ps)
{
  open_level (self, IN_EVENT, 4);
  test_pb_int (self->out, 1, get_key (self->event_names, name));
  test_pb_int (self->out, 2, offset_ps);
  test_pb_int (self->out, 3, duration_ps);
}

static guint
begin_stat (TestXSpace *self, const char *name)
{
  guint mark = test_pb_begin (self->out, 4);

  g_assert_cmpint (self->level, ==, IN_EVENT);
  test_pb_int (self->out, 1, get_key (self->stat_names, name));
  return mark;
}

void
test_xspace_stat_int (TestXSpace *self, const char *name, gint64 value)
{
  guint mark = begin_stat (self, name);

  test_pb_int (self->out, 4, value);
  test_pb_end (self->out, mark);
}

void
test_xspace_stat_string (TestXSpace *self, const char *name, const char *value)
{
  guint mark = begin_stat (self, name);

  test_pb_string (self->out, 5, value);
  test_pb_end (self->out, mark);
}

GBytes *
test_xspace_to_bytes (TestXSpace *self)
{
  close_to (self, IN_SPACE);
  return g_bytes_new (self->out->data, self->out->len);
}

TraceryDocument *
test_xspace_load (TestXSpace *self)
{
  g_autoptr (GBytes) bytes = test_xspace_to_bytes (self);
  g_autoptr (GError) error = NULL;
  TraceryDocument *document = test_load_bytes (bytes, &error);

  g_assert_no_error (error);
  return document;
}
