/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-catalog.h"

/* In the order in which they win an instant that they share. */
typedef enum
{
  TRC_OP_COMPUTE,
  TRC_OP_COMMUNICATION,
  TRC_OP_TRANSFER,
  TRC_N_OP_CLASSES,
} TrcOpClass;

/* What all runs of one piece of device work have in common. The texts are ids
 * in the pool of the stacks that it was described into, and 0 is unknown. */
typedef struct
{
  guint32 name;
  guint32 module; /* as in jit_step(3) */
  guint32 instruction;
  guint32 path; /* the framework's name for it, scopes included */
  guint32 type; /* the framework's kind of op */
  guint32 scope;
  guint32 category;
  guint32 launch;  /* a GPU kernel's details */
  float occupancy; /* in percent; negative when unknown */
  guint32 stack;
  guint32 frame; /* the stack's innermost user frame */
  guint8 op_class;
  guint8 is_kernel;
  guint8 is_uncertain; /* of the stack */
} TrcOp;

/* Which events are ops, and of what. Op 0 stands for none. */
struct _TrcOps
{
  TrcStacks *stacks;
  TRC_VEC (TrcOp) list;
  guint32 **by_event; /* by track number; NULL for a track that cannot have ops */
  gsize n_tracks;
};

void trc_ops_free (TrcOps *ops);

/* Reads every event's arguments the first time, which is slow. The model keeps the result. */
const TrcOps *trc_ops_get (TrcModel *model, GCancellable *cancellable, GError **error);

/* The rows that a profiler derives from ops, which old files store. */
typedef enum
{
  TRC_ROW_STEPS,
  TRC_ROW_MODULES,
  TRC_ROW_INSTRUCTIONS,
  TRC_ROW_FRAMEWORK_OPS,
  TRC_ROW_SCOPES,
  TRC_ROW_SOURCE,
  TRC_ROW_REGIONS,
  TRC_ROW_OTHER,
} TrcRowType;

TrcRowType trc_track_get_row_type (const TrcTrack *track);
const TrcTrack *trc_device_find_row (const TrcDevice *device, TrcRowType type);

typedef enum
{
  TRC_HOLDS_NO_OPS,
  TRC_HOLDS_SOME_OPS,
  TRC_HOLDS_ONLY_OPS,
} TrcOpContent;

TrcOpContent trc_track_get_op_content (const TrcTrack *track);

/* For a TensorFlow event named `node:Type`, the length of the node; else 0. */
gsize trc_kind_measure_node (const TrcKind *kind);

static inline gboolean
trc_event_is_op (const TrcTrack *track, TrcOpContent content, gboolean is_node, guint64 keys)
{
  if (content != TRC_HOLDS_SOME_OPS)
    return content == TRC_HOLDS_ONLY_OPS;
  if (track->device->type == TRC_DEVICE_GPU)
    return (keys & (TRC_KEY_BIT (TRC_KEY_KERNEL_DETAILS) | TRC_KEY_BIT (TRC_KEY_MEMCPY_DETAILS))) !=
           0;
  return !(keys & TRC_KEY_BIT (TRC_KEY_CORRELATION_ID)) &&
         (is_node || keys & TRC_KEY_BIT (TRC_KEY_HLO_OP));
}

/* Describes events into one tree of stacks, for one thread at a time. */
typedef struct
{
  const TrcModel *model;
  TrcStacks *stacks;
  TrcReader reader;
  GHashTable *copies; /* from another tree to its TrcIds */
} TrcResolver;

void trc_resolver_init (TrcResolver *resolver, const TrcModel *model, TrcStacks *stacks);
void trc_resolver_clear (TrcResolver *resolver);
guint32 trc_resolver_copy_stack (TrcResolver *resolver, const TrcStacks *from, guint32 stack);

/* Any recorded event can be described; for one that is no op, less is known. */
gboolean
trc_resolver_describe (TrcResolver *resolver, TrcEventRef event, TrcOp *op, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcResolver, trc_resolver_clear)
