/* SPDX-License-Identifier: MIT */

#include "trc-pytorch.h"

#define CPU_NAME "/host:CPU"
#define GPU_PREFIX "/device:GPU:"

static gboolean
claims (const TrcRecording *recording)
{
  return trc_args_find_name (recording->header, "schemaVersion") != NULL ||
         trc_args_find_name (recording->header, "distributedInfo") != NULL ||
         g_strv_contains (recording->categories, "cpu_op");
}

/* The metadata lists GPUs that do not exist, or is absent, so the category decides. */
static TrcPlacement
place_events (const char *category, const char *process)
{
  static const char *const gpu_categories[] = {
    "kernel",     "gpu_memcpy",
    "gpu_memset", "gpu_user_annotation",
    "cuda_sync",  "cuda_profiler_range",
    "Kernel",     "Memcpy",
    "Memset",     NULL,
  };

  if (!g_strv_contains (gpu_categories, category))
    return (TrcPlacement){ .device = g_strdup (CPU_NAME) };

  return (TrcPlacement){ .device = g_strconcat (GPU_PREFIX, process, NULL), .is_stream = TRUE };
}

static void
describe_device (TrcHost *host, TrcDevice *device)
{
  if (g_str_has_prefix (device->name, CPU_NAME))
    device->type = TRC_DEVICE_CPU;
  else if (g_str_has_prefix (device->name, GPU_PREFIX))
    {
      device->type = TRC_DEVICE_GPU;
      device->ordinal = g_ascii_strtoll (device->name + strlen (GPU_PREFIX), NULL, 10);
    }
}

const TrcDialect trc_dialect_pytorch = {
  .claims = claims,
  .place_events = place_events,
  .describe_device = describe_device,
};
