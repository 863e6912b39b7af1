/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-facts.h"

/* What runs ops: a device, or one of the virtual devices that share a CPU's threads. */
typedef struct
{
  const TrcDevice *device;   /* as it is listed; a virtual one's is made up, and has no tracks */
  const TrcDevice *physical; /* whose tracks hold its ops */
  guint32 number;
  gboolean takes_part; /* in the steps. One that only copies, or only launches, does not */
} TrcProcessor;

typedef struct _TrcProcessors
{
  TRC_VEC (TrcProcessor) list; /* by physical device */
  guint32 *first_of_device;    /* by device number, with one more at the end */
  guint32 *of_op;
  guint8 *is_accelerated;     /* by host: whether an accelerator takes part */
  GPtrArray *virtual_devices; /* numbered on from the recorded ones */
} TrcProcessors;

TrcProcessors *trc_processors_new (const TrcFacts *facts, GError **error);
void trc_processors_free (TrcProcessors *processors);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcProcessors, trc_processors_free)

static inline gboolean
trc_processor_is_virtual (const TrcProcessor *processor)
{
  return processor->device != processor->physical;
}

/* The processors of a recorded device are from this one up to the first of the next device. */
static inline guint32
trc_processors_first (const TrcProcessors *processors, const TrcDevice *device)
{
  return processors->first_of_device[device->number];
}

static inline guint32
trc_processors_end (const TrcProcessors *processors, const TrcDevice *device)
{
  return processors->first_of_device[device->number + 1];
}

/* The virtual devices of one CPU all take part, or none does. */
static inline gboolean
trc_processors_takes_part (const TrcProcessors *processors, const TrcDevice *device)
{
  guint32 first = trc_processors_first (processors, device);

  return first < trc_processors_end (processors, device) && processors->list.data[first].takes_part;
}
