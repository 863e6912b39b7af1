/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

/* Notices when a document's files change, or its folder gains a run. */
typedef struct _AppWatcher AppWatcher;

typedef void (*AppOutdatedFunc) (gpointer owner, gboolean has_new_run);

/* `folder` is the one that was opened, or NULL. */
AppWatcher *app_watcher_new (TraceryDocument *document,
                             GFile *folder,
                             AppOutdatedFunc outdated,
                             gpointer owner);
void app_watcher_free (AppWatcher *self);
