/* SPDX-License-Identifier: MIT */

#include "trc-object.h"
#include "trc-sources.h"

/**
 * TracerySource:
 *
 * The text of a source file, from a [class@Tracery.SourceFinder].
 */
struct _TracerySource
{
  GObject parent_instance;
  char *recorded_path;
  GFile *file;
  char *text;
  GArray *line_starts; /* and one more, for the end */
  gboolean guessed;
};

G_DEFINE_FINAL_TYPE (TracerySource, tracery_source, G_TYPE_OBJECT)

static void
tracery_source_finalize (GObject *object)
{
  TracerySource *self = TRACERY_SOURCE (object);

  g_free (self->recorded_path);
  g_clear_object (&self->file);
  g_free (self->text);
  g_array_unref (self->line_starts);

  G_OBJECT_CLASS (tracery_source_parent_class)->finalize (object);
}

static void
tracery_source_class_init (TracerySourceClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TracerySource:recorded-path:
     *
     * The path of the file, as it was recorded.
     */
    TRC_VALUE ("recorded-path", STRING, tracery_source_get_recorded_path),
    /**
     * TracerySource:file:
     *
     * Where the text was read from, unless the document holds it.
     */
    TRC_OBJECT ("file", g_file_get_type, tracery_source_get_file),
    /**
     * TracerySource:text:
     *
     * The text, with a line feed for every line end.
     */
    TRC_VALUE ("text", STRING, tracery_source_get_text),
    /**
     * TracerySource:n-lines:
     *
     * The number of lines.
     */
    TRC_VALUE ("n-lines", UINT, tracery_source_get_n_lines),
    /**
     * TracerySource:guessed:
     *
     * Whether the file was chosen only because its path ends like the recorded
     * one.
     */
    TRC_VALUE ("guessed", BOOLEAN, tracery_source_get_guessed),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_source_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_source_init (TracerySource *self)
{
  self->line_starts = g_array_new (FALSE, TRUE, sizeof (gsize));
  g_array_set_size (self->line_starts, 1);
}

TracerySource *
trc_source_text_new (const char *recorded_path, GFile *file, char *text, gboolean guessed)
{
  TracerySource *self = g_object_new (TRACERY_TYPE_SOURCE, NULL);

  self->recorded_path = g_strdup (recorded_path);
  g_set_object (&self->file, file);
  self->text = text;
  self->guessed = guessed;
  for (const char *line = text; *line != '\0';)
    {
      const char *end = strchrnul (line, '\n');
      gsize next = (gsize) (end - text) + 1;

      g_array_append_val (self->line_starts, next);
      line = *end != '\0' ? end + 1 : end;
    }
  return self;
}

/**
 * tracery_source_get_recorded_path:
 * @self: a source
 *
 * Gets the path of the file, as it was recorded.
 *
 * Returns: the path
 */
const char *
tracery_source_get_recorded_path (TracerySource *self)
{
  g_return_val_if_fail (TRACERY_IS_SOURCE (self), NULL);

  return self->recorded_path != NULL ? self->recorded_path : "";
}

/**
 * tracery_source_get_file:
 * @self: a source
 *
 * Gets where the text was read from.
 *
 * Returns: (transfer none) (nullable): the file, or %NULL for text that is
 *   embedded in the document
 */
GFile *
tracery_source_get_file (TracerySource *self)
{
  g_return_val_if_fail (TRACERY_IS_SOURCE (self), NULL);

  return self->file;
}

/**
 * tracery_source_get_text:
 * @self: a source
 *
 * Gets the text, with a line feed for every line end.
 *
 * Returns: the text
 */
const char *
tracery_source_get_text (TracerySource *self)
{
  g_return_val_if_fail (TRACERY_IS_SOURCE (self), NULL);

  return self->text != NULL ? self->text : "";
}

/**
 * tracery_source_get_n_lines:
 * @self: a source
 *
 * Gets the number of lines.
 *
 * Returns: the number
 */
guint
tracery_source_get_n_lines (TracerySource *self)
{
  g_return_val_if_fail (TRACERY_IS_SOURCE (self), 0);

  return self->line_starts->len - 1;
}

/**
 * tracery_source_get_guessed:
 * @self: a source
 *
 * Gets whether the file was chosen only because its path ends like the
 * recorded one.
 *
 * Returns: whether it was
 */
gboolean
tracery_source_get_guessed (TracerySource *self)
{
  g_return_val_if_fail (TRACERY_IS_SOURCE (self), FALSE);

  return self->guessed;
}

/**
 * tracery_source_dup_line:
 * @self: a source
 * @line: the line, counted from 1
 *
 * Gets one line, without its end.
 *
 * Returns: (transfer full) (nullable): the text, unless there is no such line
 */
char *
tracery_source_dup_line (TracerySource *self, guint line)
{
  const gsize *starts;

  g_return_val_if_fail (TRACERY_IS_SOURCE (self), NULL);

  if (line == 0 || line >= self->line_starts->len)
    return NULL;
  starts = &g_array_index (self->line_starts, gsize, line - 1);
  return g_strndup (self->text + starts[0], starts[1] - starts[0] - 1);
}

/* Names such as <lambda> are not in the text. */
static gboolean
defines_function (TracerySource *self, const char *function)
{
  const char *dot = strrchr (function, '.');
  const char *name = dot != NULL ? dot + 1 : function;

  for (const char *c = name; *c != '\0'; c++)
    if (!g_ascii_isalnum (*c) && *c != '_')
      return TRUE;
  return strstr (tracery_source_get_text (self), name) != NULL;
}

/**
 * tracery_source_contradicts:
 * @self: a source
 * @frame: a frame in this file
 *
 * Checks whether this is plainly not the text that a frame was recorded from.
 *
 * It is not if the frame's line is missing, blank or differs from the recorded
 * code, or if in Python it is a comment or the function's name appears
 * nowhere. Files hold no checksum, so passing the check proves nothing.
 *
 * Returns: whether the frame cannot have come from this text
 */
gboolean
tracery_source_contradicts (TracerySource *self, TraceryFrame *frame)
{
  g_autofree char *line = NULL;
  g_autofree char *code = NULL;
  gboolean is_python;
  guint number;

  g_return_val_if_fail (TRACERY_IS_SOURCE (self), FALSE);
  g_return_val_if_fail (TRACERY_IS_FRAME (frame), FALSE);

  number = tracery_frame_get_line (frame);
  if (self->file == NULL || number == 0)
    return FALSE;

  line = tracery_source_dup_line (self, number);
  code = g_strstrip (g_strdup (tracery_frame_get_code (frame)));
  if (*code != '\0')
    return line == NULL || strstr (line, code) == NULL;

  /* A module's own code starts at line 1, whatever stands there. */
  if (number == 1 && *tracery_frame_get_function (frame) == '<')
    return FALSE;
  if (line == NULL || *g_strstrip (line) == '\0')
    return TRUE;

  is_python = g_str_has_suffix (self->recorded_path, ".py");
  return is_python &&
         (*line == '#' || !defines_function (self, tracery_frame_get_function (frame)));
}
