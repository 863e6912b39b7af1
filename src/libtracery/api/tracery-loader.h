/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_LOADER (tracery_loader_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryLoader, tracery_loader, TRACERY, LOADER, GObject)

TRACERY_API
TraceryLoader *tracery_loader_new (void);
TRACERY_API
void tracery_loader_add_file (TraceryLoader *self, GFile *file);
TRACERY_API
void tracery_loader_add_bytes (TraceryLoader *self, const char *name, GBytes *bytes);
TRACERY_API
void tracery_loader_add_stream (TraceryLoader *self, const char *name, GInputStream *stream);
TRACERY_API
double tracery_loader_get_progress (TraceryLoader *self);
TRACERY_API
void tracery_loader_set_otlp_layout (TraceryLoader *self, const char *layout);
TRACERY_API
void tracery_loader_set_base (TraceryLoader *self, TraceryDocument *base);
TRACERY_API
TraceryDocument *
tracery_loader_load (TraceryLoader *self, GCancellable *cancellable, GError **error);
TRACERY_API
void tracery_loader_load_async (TraceryLoader *self,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
TRACERY_API
TraceryDocument *
tracery_loader_load_finish (TraceryLoader *self, GAsyncResult *result, GError **error);

G_END_DECLS
