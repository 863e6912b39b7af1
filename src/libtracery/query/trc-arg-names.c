/* SPDX-License-Identifier: MIT */

#include "trc-arg-names.h"

#define MAX_COMPARED 32

/* Known names are ASCII. */
static gboolean
is_valid (const TrcArg *arg)
{
  return arg->key != TRC_KEY_OTHER || g_utf8_validate_len (arg->name, arg->name_size, NULL);
}

/* Names with different bytes read alike only if some bytes have to be replaced. */
static gboolean
are_distinct (const TrcArg *args, gsize count)
{
  for (const TrcArg *arg = args; arg < args + count; arg++)
    {
      if (!is_valid (arg))
        return FALSE;

      for (const TrcArg *other = args; other < arg; other++)
        if (other->name_size == arg->name_size &&
            memcmp (other->name, arg->name, arg->name_size) == 0)
          return FALSE;
    }
  return TRUE;
}

gsize
trc_args_drop_overridden (TrcArg *args, gsize count)
{
  g_autoptr (GHashTable) later_names = NULL;
  gsize first = count;

  if (count == 0)
    return 0;
  if (count <= MAX_COMPARED && are_distinct (args, count))
    return count;

  later_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (gsize i = count; i > 0; i--)
    {
      const TrcArg *arg = &args[i - 1];

      if (g_hash_table_add (later_names, g_utf8_make_valid (arg->name, arg->name_size)))
        args[--first] = *arg;
    }
  memmove (args, args + first, (count - first) * sizeof *args);
  return count - first;
}
