/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

/* A path under tests/data. */
char *test_data_path (const char *name);
/* A path under TRACERY_SAMPLES. When that is unset, skips the test and returns NULL. */
char *test_sample_path (const char *name);
/* Writes a file into a new temporary folder, and returns its path. Both go with the test. */
char *test_write_file (const char *name, GBytes *content);

/* Loading must succeed. */
TraceryDocument *test_load_path (const char *path);
TraceryDocument *test_load_bytes (GBytes *bytes, GError **error);
/* The first recorded track of this name, which must exist. */
TraceryTrack *test_dup_track (TraceryDocument *document, const char *name);
