/* SPDX-License-Identifier: MIT */

/* A call tree as folded stacks: a line for each, with its frames joined by
 * semicolons and then its weight, in the order of their bytes. */

#include "query/calls/trc-call-tree.h"

#include "base/trc-escape.h"

#define NO_STACK "[no stack]"
#define WEIGHT_SIZE sizeof " -9223372036854775807"
#define CHUNK_SIZE ((gsize) 64 << 10)

typedef struct
{
  char *text; /* with room for the weight */
  gint64 weight;
} Line;

typedef struct
{
  TRC_VEC (Line) lines;
  TRC_VEC (char) path;     /* each frame followed by a semicolon */
  TRC_VEC (gsize) lengths; /* of `path` before each frame */
} Folded;

static void
folded_clear (Folded *self)
{
  TRC_VEC_FOREACH (line, &self->lines)
    g_free (line->text);
  trc_vec_clear (&self->lines);
  trc_vec_clear (&self->path);
  trc_vec_clear (&self->lengths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Folded, folded_clear)

static gboolean
add_line (Folded *self, const char *text, gsize length, gint64 weight)
{
  char *copy;

  if (weight == 0)
    return TRUE;
  if (!trc_vec_reserve (&self->lines, self->lines.len + 1) ||
      (copy = trc_new (char, length + WEIGHT_SIZE)) == NULL)
    return FALSE;

  memcpy (copy, text, length);
  copy[length] = '\0';
  self->lines.data[self->lines.len++] = (Line){ copy, weight };
  return TRUE;
}

/* The format has no escapes, so a control character other than a tab, which could forge a line,
 * becomes a space. */
static gboolean
enter (Folded *self, const TrcCallTree *tree, guint32 stack)
{
  const TrcFrame *frame = &tree->stacks->frames.data[trc_stacks_top (tree->stacks, stack)];
  const char *name = trc_strings_get (tree->functions.names, trc_call_tree_function (tree, stack));
  char address[WEIGHT_SIZE];

  if (frame->function == 0 && (frame->address != 0 || frame->file == 0))
    {
      g_snprintf (address, sizeof address, "0x%" G_GINT64_MODIFIER "x", frame->address);
      name = address;
    }
  if (!trc_vec_push (&self->lengths, self->path.len) ||
      !trc_vec_reserve (&self->path, self->path.len + strlen (name) + 1))
    return FALSE;

  for (; *name != '\0'; name++)
    {
      gboolean is_c1 = trc_is_c1_control (name);

      self->path.data[self->path.len++] =
          (char) (is_c1 || (g_ascii_iscntrl (*name) && *name != '\t') ? ' ' : *name);
      name += is_c1;
    }
  self->path.data[self->path.len++] = ';';
  return add_line (self, self->path.data, self->path.len - 1, tree->self[stack]);
}

static gboolean
collect (Folded *self, const TrcCallTree *tree, GCancellable *cancellable, GError **error)
{
  g_auto (TrcTreeWalk) walk = { 0 };

  if (!trc_tree_walk_init (&walk, tree, error))
    return FALSE;
  for (gsize i = 0; trc_tree_walk_next (&walk); i++)
    {
      if (!trc_keep_going (cancellable, i, error))
        return FALSE;
      if (!walk.is_leaving && !enter (self, tree, walk.stack))
        return trc_fail_memory (error);
      if (walk.is_leaving && self->lengths.len > 0)
        self->path.len = self->lengths.data[--self->lengths.len];
    }
  return add_line (self, NO_STACK, strlen (NO_STACK), tree->self[0]) || trc_fail_memory (error);
}

static int
compare_lines (const void *a, const void *b)
{
  return strcmp (((const Line *) a)->text, ((const Line *) b)->text);
}

/* Stacks that differ only in lines or addresses have one text. A name may hold
 * spaces, so the weights that are then appended can change the order. */
static void
merge_and_sort (Folded *self)
{
  Line *lines = self->lines.data;

  qsort (lines, self->lines.len, sizeof *lines, compare_lines);
  for (gsize i = 0; i < self->lines.len; i++)
    {
      if (i + 1 < self->lines.len && compare_lines (&lines[i], &lines[i + 1]) == 0)
        {
          lines[i + 1].weight = trc_add (lines[i + 1].weight, lines[i].weight);
          lines[i].weight = 0;
        }
      g_snprintf (lines[i].text + strlen (lines[i].text), WEIGHT_SIZE, " %" G_GINT64_FORMAT,
                  lines[i].weight);
    }
  qsort (lines, self->lines.len, sizeof *lines, compare_lines);
}

gboolean
trc_call_tree_write_folded (const TrcCallTree *tree,
                            GOutputStream *stream,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (GString) chunk = g_string_new (NULL);
  g_auto (Folded) self = { 0 };

  if (!collect (&self, tree, cancellable, error))
    return FALSE;
  if (self.lines.len > 0)
    merge_and_sort (&self);

  for (gsize i = 0; i < self.lines.len; i++)
    {
      if (self.lines.data[i].weight != 0)
        g_string_append_c (g_string_append (chunk, self.lines.data[i].text), '\n');
      if (chunk->len < CHUNK_SIZE && i + 1 < self.lines.len)
        continue;
      if (!g_output_stream_write_all (stream, chunk->str, chunk->len, NULL, cancellable, error))
        return FALSE;
      g_string_truncate (chunk, 0);
    }
  return TRUE;
}
