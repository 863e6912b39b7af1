/* SPDX-License-Identifier: MIT */

#pragma once

/* Builds an XSpace by hand. Each call adds to the latest plane, line or event. */

#include <tracery.h>

typedef struct TestXSpace TestXSpace;

TestXSpace *test_xspace_new (void);
void test_xspace_free (TestXSpace *self);

void test_xspace_plane (TestXSpace *self, const char *name);
void test_xspace_line (TestXSpace *self, const char *name, gint64 timestamp_ns);
void test_xspace_event (TestXSpace *self, const char *name, gint64 offset_ps, gint64 duration_ps);
void test_xspace_stat_int (TestXSpace *self, const char *name, gint64 value);
void test_xspace_stat_string (TestXSpace *self, const char *name, const char *value);

GBytes *test_xspace_to_bytes (TestXSpace *self);
/* Loading must succeed. */
TraceryDocument *test_xspace_load (TestXSpace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestXSpace, test_xspace_free)
