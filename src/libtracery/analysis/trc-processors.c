/* SPDX-License-Identifier: MIT */

#include "trc-processors.h"

#include "base/trc-sort.h"

static void
free_virtual_device (gpointer data)
{
  TrcDevice *device = data;

  g_free ((char *) device->name);
  g_free (device);
}

void
trc_processors_free (TrcProcessors *processors)
{
  trc_vec_clear (&processors->list);
  g_free (processors->first_of_device);
  g_free (processors->of_op);
  g_free (processors->is_accelerated);
  g_ptr_array_unref (processors->virtual_devices);
  g_free (processors);
}

/* Ops without an ordinal sort first. */
static guint64
get_key (const TrcOp *op)
{
  return trc_pair (op->device->number, (guint32) op->ordinal + 1);
}

static gboolean
list_keys (const TrcFacts *facts, TrcSortItems *keys, GError **error)
{
  g_auto (TrcIndex) seen = { 0 };

  for (gsize i = 1; i < facts->ops.len; i++)
    if (trc_index_add (&seen, get_key (&facts->ops.data[i])) == TRC_NONE)
      return trc_fail_memory (error);

  TRC_VEC_FOREACH (key, &seen.keys)
    if (!trc_vec_push (keys, (TrcSortItem){ .key = *key }))
      return trc_fail_memory (error);

  return trc_sort (keys->data, keys->len, NULL, error);
}

static const TrcDevice *
add_virtual_device (TrcProcessors *self,
                    const TrcStore *store,
                    const TrcDevice *physical,
                    guint32 ordinal)
{
  TrcDevice *device = g_new0 (TrcDevice, 1);

  device->host = physical->host;
  device->name = g_strdup_printf ("%s:%u", physical->name, ordinal);
  device->type = physical->type;
  device->ordinal = ordinal;
  device->number = (guint32) store->devices.len + self->virtual_devices->len;
  g_ptr_array_add (self->virtual_devices, device);
  return device;
}

/* Sets the value of each of a device's keys to its processor. */
static gboolean
add_device (TrcProcessors *self,
            const TrcStore *store,
            const TrcDevice *device,
            TrcSortItem *keys,
            gsize n_keys)
{
  gsize n_ordinals = (guint32) keys->key != 0 ? n_keys : n_keys - 1;

  for (gsize i = 0; i < n_keys; i++)
    {
      TrcProcessor processor = { .device = device,
                                 .physical = device,
                                 .number = (guint32) self->list.len };
      guint32 ordinal = (guint32) keys[i].key;

      if (n_ordinals > 1 && ordinal != 0)
        processor.device = add_virtual_device (self, store, device, ordinal - 1);
      if ((i == 0 || n_ordinals > 1) && !trc_vec_push (&self->list, processor))
        return FALSE;

      keys[i].value = self->list.len - 1;
    }

  return TRUE;
}

static gboolean
add_devices (TrcProcessors *self, const TrcStore *store, TrcSortItems *keys)
{
  gsize first = 0;

  TRC_VEC_FOREACH (device, &store->devices)
    {
      guint32 next_number = (*device)->number + 1;
      gsize end = trc_sort_search (keys->data, keys->len, trc_pair (next_number, 0));

      if (first < end && !add_device (self, store, *device, keys->data + first, end - first))
        return FALSE;

      self->first_of_device[next_number] = (guint32) self->list.len;
      first = end;
    }

  return TRUE;
}

static void
assign_ops (TrcProcessors *self, const TrcFacts *facts, const TrcSortItems *keys)
{
  for (gsize i = 1; i < facts->ops.len; i++)
    {
      const TrcOp *op = &facts->ops.data[i];
      gsize place = trc_sort_search (keys->data, keys->len, get_key (op));

      self->of_op[i] = (guint32) keys->data[place].value;
      if (!trc_device_is_accelerator (op->device) || op->op_class == TRC_OP_TRANSFER)
        continue;

      self->list.data[self->of_op[i]].takes_part = TRUE;
      self->is_accelerated[op->device->host->number] = TRUE;
    }

  /* Beside an accelerator, most of a host's ops only launch its kernels. */
  TRC_VEC_FOREACH (processor, &self->list)
    if (!trc_device_is_accelerator (processor->physical))
      processor->takes_part = !self->is_accelerated[processor->physical->host->number];
}

static gboolean
fill (TrcProcessors *self, const TrcFacts *facts, GError **error)
{
  const TrcStore *store = facts->store;
  trc_autovec TrcSortItems keys = { 0 };

  self->first_of_device = trc_new0 (guint32, store->devices.len + 1);
  self->of_op = trc_new0 (guint32, facts->ops.len);
  self->is_accelerated = trc_new0 (guint8, store->hosts->len);
  if (self->first_of_device == NULL || self->of_op == NULL || self->is_accelerated == NULL)
    return trc_fail_memory (error);

  if (!list_keys (facts, &keys, error))
    return FALSE;
  if (keys.len == 0)
    return TRUE;
  if (!add_devices (self, store, &keys))
    return trc_fail_memory (error);

  assign_ops (self, facts, &keys);
  return TRUE;
}

TrcProcessors *
trc_processors_new (const TrcFacts *facts, GError **error)
{
  g_autoptr (TrcProcessors) self = g_new0 (TrcProcessors, 1);

  self->virtual_devices = g_ptr_array_new_with_free_func (free_virtual_device);
  if (!fill (self, facts, error))
    return NULL;

  return g_steal_pointer (&self);
}
