/* SPDX-License-Identifier: MIT */

#include "fuzz.h"

/* What libFuzzer calls. It leaves arguments with two dashes alone. */

#define OPTION "--target="

int LLVMFuzzerInitialize (const int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static const FuzzTarget *target;

int
LLVMFuzzerInitialize (const int *argc, char ***argv)
{
  for (int i = 1; i < *argc; i++)
    for (const FuzzTarget *each = fuzz_targets; each->name != NULL; each++)
      if (g_str_has_prefix ((*argv)[i], OPTION) &&
          g_str_equal ((*argv)[i] + strlen (OPTION), each->name))
        target = each;

  if (target == NULL)
    {
      for (const FuzzTarget *each = fuzz_targets; each->name != NULL; each++)
        g_print (OPTION "%s\n", each->name);
      exit (2);
    }
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  fuzz_run (target, data, size);
  return 0;
}
