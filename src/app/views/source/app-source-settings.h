/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

#define APP_KEY_FOLDERS "source-folders"
#define APP_KEY_MAPPINGS "path-mappings"

/* A finder that knows the user's source folders and path mappings. */
TracerySourceFinder *app_source_settings_dup_finder (TraceryDocument *document);

/* A chosen file's path, if the settings can hold it: they hold text. */
const char *app_source_settings_check_file (GFile *file, GError **error);

/* Remembers the mapping that leads from a recorded path to where the user found the file. */
void app_source_settings_locate (const char *recorded_path, const char *path);

void app_source_settings_add_folder (const char *path);

/* Puts a mapping in the place of the one at `position`, or at the end if there is none. */
void app_source_settings_set_mapping (gsize position, const char *prefix, const char *target);

/* Removes a folder or a mapping. */
void app_source_settings_remove (const char *key, gsize position);
