/* SPDX-License-Identifier: MIT */

#include "app-place.h"

#include <base/trc-escape.h>

#define MAX_NAME_LENGTH 200

AppPlace *
app_place_new (const char *file, guint line, TraceryFrame *frame)
{
  AppPlace *self = g_new0 (AppPlace, 1);

  self->file = g_strdup (file);
  self->line = line;
  g_set_object (&self->frame, frame);
  return self;
}

AppPlace *
app_place_new_for_frame (TraceryFrame *frame)
{
  return app_place_new (tracery_frame_get_file (frame), tracery_frame_get_line (frame), frame);
}

void
app_place_free (AppPlace *self)
{
  g_free (self->file);
  g_clear_object (&self->frame);
  g_free (self);
}

char *
app_format_location (const char *path, guint line)
{
  return line > 0 ? g_strdup_printf ("%s:%u", path, line) : g_strdup (path);
}

char *
app_format_short_location (const char *path, guint line)
{
  const char *name = path;
  g_autofree char *printable = NULL;

  for (const char *c = path; *c != '\0'; c++)
    if ((*c == '/' || *c == '\\') && c[1] != '\0')
      name = c + 1;
  printable = trc_dup_printable (name, MAX_NAME_LENGTH);
  return app_format_location (printable, line);
}
