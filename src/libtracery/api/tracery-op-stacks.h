/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

TRACERY_API
TraceryTable *
tracery_document_list_stacks (TraceryDocument *self, GCancellable *cancellable, GError **error);
TRACERY_API
TraceryStack *tracery_document_dup_stack (TraceryDocument *self, const char *key);

G_END_DECLS
