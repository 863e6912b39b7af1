/* SPDX-License-Identifier: MIT */

#include "trc-format.h"

#include <glib/gi18n-lib.h>

gboolean
trc_import_check_walk (TrcImport *import, const TrcFileWire *wire)
{
  /* A cut shows at every level of nesting, but is one fault. */
  if (wire->state == TRC_WALK_CUT && !import->is_cut)
    {
      import->is_cut = TRUE;
      trc_store_warn (import->store, "truncated", 1,
                      _ ("%s: the file is truncated at byte %llu; what followed is lost"),
                      import->file_name, (unsigned long long) wire->end);
    }
  else if (wire->state == TRC_WALK_BROKEN)
    trc_store_warn (import->store, "damaged", 1,
                    _ ("%s: the data from byte %llu to byte %llu is damaged and was left out"),
                    import->file_name, (unsigned long long) wire->field_offset,
                    (unsigned long long) wire->end);
  return wire->state != TRC_WALK_FAILED;
}

void
trc_import_warn_damaged (TrcImport *import, TrcDamage damage)
{
  trc_store_warn (import->store, "damaged", damage.count,
                  _ ("%s: damaged entries were left out, the first at byte %llu"),
                  import->file_name, (unsigned long long) damage.first_offset);
}

void
trc_import_warn_compression (TrcImport *import, gboolean is_damaged)
{
  trc_store_warn (
      import->store, "damaged-compression", is_damaged,
      _ ("%s: the compressed data is damaged or truncated after byte %llu of its content"),
      import->file_name, (unsigned long long) trc_source_get_size (import->source));
}

void
trc_import_warn_clamped (TrcImport *import, guint64 count)
{
  trc_store_warn (
      import->store, "time-out-of-range", count,
      _ ("%s: events with a negative duration or an impossible time were shortened or moved"),
      import->file_name);
}

gboolean
trc_import_check_counts (gsize n_devices, gsize n_tracks, GError **error)
{
  return (n_devices <= TRC_MAX_FILE_DEVICES && n_tracks <= TRC_MAX_FILE_TRACKS) ||
         trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("The file has more than the limit of %u devices or %u tracks"),
                   TRC_MAX_FILE_DEVICES, TRC_MAX_FILE_TRACKS);
}

const TrcKeyName trc_format_keys[] = {
  TRC_KEY_NAME ("_a", TRC_KEY_ASYNC),
  TRC_KEY_NAME ("long_name", TRC_KEY_LONG_NAME),
  TRC_KEY_NAME ("min_duration_ps", TRC_KEY_MIN_DURATION),
  TRC_KEY_NAME ("profile_start_time", TRC_KEY_START_TIME),
  TRC_KEY_NAME ("profile_stop_time", TRC_KEY_STOP_TIME),
  TRC_KEY_NAME ("self_duration_ps", TRC_KEY_SELF_DURATION),
  TRC_KEY_NAME ("step_name", TRC_KEY_STEP_NAME),
  { NULL },
};

TrcKey
trc_host_find_key (const TrcHost *host, const char *name, gsize size)
{
  TrcKey key = trc_key_find (trc_format_keys, name, size);

  if (key != TRC_KEY_OTHER || host->dialect == NULL || host->dialect->keys == NULL)
    return key;

  return trc_key_find (host->dialect->keys, name, size);
}
