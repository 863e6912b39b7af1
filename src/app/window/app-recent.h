/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

typedef struct
{
  char *name;
  char *folder;
  GVariant *uris; /* the target of "win.open-uris" */
} AppRecent;

/* A GArray of AppRecent, newest first. "changed::recent-files" of the settings tells of changes. */
GArray *app_recent_list (void);

/* `files` holds the GFile objects of one document. */
void app_recent_add (GPtrArray *files);
void app_recent_clear (void);
