/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-source.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_SOURCE_FINDER (tracery_source_finder_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TracerySourceFinder, tracery_source_finder, TRACERY, SOURCE_FINDER, GObject)

TRACERY_API
TracerySourceFinder *tracery_source_finder_new (TraceryDocument *document);
TRACERY_API
void tracery_source_finder_add_folder (TracerySourceFinder *self, const char *folder);
TRACERY_API
void tracery_source_finder_add_mapping (TracerySourceFinder *self,
                                        const char *prefix,
                                        const char *target);
TRACERY_API
void tracery_source_finder_derive_mapping (const char *recorded_path,
                                           const char *path,
                                           char **prefix,
                                           char **target);
TRACERY_API
TracerySource *tracery_source_finder_find (TracerySourceFinder *self,
                                           const char *recorded_path,
                                           GCancellable *cancellable,
                                           GError **error);

G_END_DECLS
