/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

/**
 * TraceryStack:
 *
 * A call stack: a list of [class@Tracery.Frame], outermost first.
 */
struct _TraceryStack
{
  GObject parent_instance;
  TrcStacks *stacks;
  TrcIds frames;
  gboolean uncertain;
};

static GType
tracery_stack_get_item_type (GListModel *list)
{
  return TRACERY_TYPE_FRAME;
}

static guint
tracery_stack_get_n_items (GListModel *list)
{
  TraceryStack *self = TRACERY_STACK (list);

  return (guint) self->frames.len;
}

static gpointer
tracery_stack_get_item (GListModel *list, guint position)
{
  TraceryStack *self = TRACERY_STACK (list);

  return position < self->frames.len ? trc_frame_new (self->stacks, self->frames.data[position])
                                     : NULL;
}

static void
list_model_iface_init (GListModelInterface *iface)
{
  iface->get_item_type = tracery_stack_get_item_type;
  iface->get_n_items = tracery_stack_get_n_items;
  iface->get_item = tracery_stack_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TraceryStack,
                               tracery_stack,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_iface_init))

static void
tracery_stack_finalize (GObject *object)
{
  TraceryStack *self = TRACERY_STACK (object);

  g_clear_pointer (&self->stacks, trc_stacks_unref);
  trc_vec_clear (&self->frames);

  G_OBJECT_CLASS (tracery_stack_parent_class)->finalize (object);
}

static void
tracery_stack_class_init (TraceryStackClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryStack:uncertain:
     *
     * Whether the stack is one of several that could belong to its event.
     */
    TRC_VALUE ("uncertain", BOOLEAN, tracery_stack_get_uncertain),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_stack_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_stack_init (TraceryStack *self)
{
}

TraceryStack *
trc_stack_new (TrcStacks *stacks, guint32 stack, gboolean uncertain)
{
  TraceryStack *self = g_object_new (TRACERY_TYPE_STACK, NULL);

  self->stacks = trc_stacks_ref (stacks);
  self->uncertain = uncertain;
  trc_stacks_unwind (stacks, stack, &self->frames);
  return self;
}

/**
 * tracery_stack_get_uncertain:
 * @self: a stack
 *
 * Gets whether the stack is a guess: one of several that could belong to its
 * event.
 *
 * Returns: whether it is
 */
gboolean
tracery_stack_get_uncertain (TraceryStack *self)
{
  g_return_val_if_fail (TRACERY_IS_STACK (self), FALSE);

  return self->uncertain;
}

/**
 * tracery_stack_dup_location:
 * @self: a stack
 * @position: the position of a frame
 *
 * Gets the lines of the location that a frame belongs to: the physical
 * function, and then those inlined into it.
 *
 * Returns: (transfer full) (nullable): the frames, unless the position is past
 *   the end
 */
TraceryStack *
tracery_stack_dup_location (TraceryStack *self, guint position)
{
  TraceryStack *location;
  const TrcFrame *frames;

  g_return_val_if_fail (TRACERY_IS_STACK (self), NULL);

  if (position >= self->frames.len)
    return NULL;

  frames = self->stacks->frames.data;
  while (position > 0 && frames[self->frames.data[position]].is_inlined)
    position--;

  location = trc_stack_new (self->stacks, 0, self->uncertain);
  while (trc_vec_push (&location->frames, self->frames.data[position]) &&
         ++position < self->frames.len && frames[self->frames.data[position]].is_inlined)
    continue;
  return location;
}
