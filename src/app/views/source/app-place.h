/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

/* A place in the source, as it was recorded: a frame, or a line that has a cost. */
typedef struct
{
  char *file; /* empty when it was not recorded */
  guint line;
  TraceryFrame *frame; /* NULL for a line */
} AppPlace;

/* Copies its arguments. */
AppPlace *app_place_new (const char *file, guint line, TraceryFrame *frame);
AppPlace *app_place_new_for_frame (TraceryFrame *frame);
void app_place_free (AppPlace *self);

/* As compilers and editors write it: the path, and the line if there is one. */
char *app_format_location (const char *path, guint line);

/* The same with only the file's name, made safe to show. */
char *app_format_short_location (const char *path, guint line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AppPlace, app_place_free)
