/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

#define TRACERY_TYPE_STACK (tracery_stack_get_type ())

TRACERY_API
G_DECLARE_FINAL_TYPE (TraceryStack, tracery_stack, TRACERY, STACK, GObject)

TRACERY_API
gboolean tracery_stack_get_uncertain (TraceryStack *self);
TRACERY_API
TraceryStack *tracery_stack_dup_location (TraceryStack *self, guint position);

G_END_DECLS
