/* SPDX-License-Identifier: MIT */

#include "trc-catalog.h"

#include "trc-ops.h"

typedef struct TrcProgramEntry Entry;

TrcCatalog *
trc_catalog_new (void)
{
  TrcCatalog *catalog = g_atomic_rc_box_new0 (TrcCatalog);

  g_mutex_init (&catalog->lock);
  g_mutex_init (&catalog->ops_lock);
  return catalog;
}

TrcCatalog *
trc_catalog_ref (TrcCatalog *catalog)
{
  return g_atomic_rc_box_acquire (catalog);
}

static void
clear_catalog (gpointer data)
{
  TrcCatalog *catalog = data;

  TRC_VEC_FOREACH (host, &catalog->hosts)
    {
      TRC_VEC_FOREACH (entry, &host->programs)
        g_clear_pointer (&entry->program, trc_program_free);
      trc_vec_clear (&host->programs);
      trc_index_clear (&host->program_ids);
      g_clear_pointer (&host->paths, g_hash_table_unref);
      g_clear_pointer (&host->functions, g_hash_table_unref);
    }
  trc_vec_clear (&catalog->hosts);
  trc_vec_clear (&catalog->op_stacks);
  trc_vec_clear (&catalog->executions);
  g_clear_pointer (&catalog->ops, trc_ops_free);
  g_mutex_clear (&catalog->lock);
  g_mutex_clear (&catalog->ops_lock);
}

void
trc_catalog_unref (TrcCatalog *catalog)
{
  g_atomic_rc_box_release_full (catalog, clear_catalog);
}

TrcHostCatalog *
trc_catalog_get_host (const TrcModel *model, const TrcHost *host)
{
  TrcCatalog *catalog = model->catalog;

  return trc_vec_extend (&catalog->hosts, model->store->hosts->len)
             ? &catalog->hosts.data[host->number]
             : NULL;
}

static const TrcArg *
find_program_bytes (const TrcArgs *args)
{
  static const char name[] = "Hlo Proto";

  TRC_VEC_FOREACH (arg, &args->list)
    if (arg->type == TRC_ARG_BYTES && arg->name_size == strlen (name) &&
        g_ascii_strncasecmp (arg->name, name, arg->name_size) == 0)
      return arg;
  return NULL;
}

/* Without a program_id, the id is the number in the name, as in `jit_step(3)`. */
static gboolean
list_programs (TrcHostCatalog *catalog, const TrcDevice *device, GError **error)
{
  g_auto (TrcReader) reader = { 0 };

  for (guint32 i = 0; i < device->kinds.len; i++)
    {
      const TrcKind *kind = &device->kinds.data[i];
      const char *number = strrchr (kind->long_name != NULL ? kind->long_name : kind->name, '(');
      gint64 id = number != NULL ? (gint64) g_ascii_strtoull (number + 1, NULL, 10) : -1;
      const TrcArgs *args;
      guint32 place;

      if (kind->args_offset == 0)
        continue;
      if (device->keys & TRC_KEY_BIT (TRC_KEY_PROGRAM_ID))
        {
          if ((args = trc_reader_read_kind (&reader, device, i, error)) == NULL)
            return FALSE;
          if (find_program_bytes (args) == NULL)
            continue;
          trc_args_get_integer (args, TRC_KEY_PROGRAM_ID, &id);
        }
      if ((place = trc_index_add (&catalog->program_ids, (guint64) id)) == TRC_NONE ||
          !trc_vec_extend (&catalog->programs, place + 1))
        return trc_fail_memory (error);
      catalog->programs.data[place] = (Entry){ device, i };
    }
  return TRUE;
}

static TrcHostCatalog *
get_directory (const TrcModel *model, const TrcHost *host, GError **error)
{
  TrcHostCatalog *catalog = trc_catalog_get_host (model, host);

  if (catalog == NULL)
    {
      trc_set_memory_error (error);
      return NULL;
    }
  for (gsize i = 0; i < model->store->devices.len && !catalog->has_directory; i++)
    {
      const TrcDevice *device = model->store->devices.data[i];

      if (device->host == host && g_str_equal (device->name, "/host:metadata") &&
          device->decoder->decode_program != NULL && !list_programs (catalog, device, error))
        return NULL;
    }
  catalog->has_directory = TRUE;
  return catalog;
}

static gboolean
decode (Entry *entry, GError **error)
{
  g_auto (TrcReader) reader = { 0 };
  const TrcArgs *args;
  const TrcArg *bytes;

  if (entry->is_decoded)
    return TRUE;
  if ((args = trc_reader_read_kind (&reader, entry->device, entry->kind, error)) == NULL)
    return FALSE;

  if ((bytes = find_program_bytes (args)) != NULL &&
      !entry->device->decoder->decode_program ((const guint8 *) bytes->text, bytes->size,
                                               &entry->program, error))
    return FALSE;
  entry->is_decoded = TRUE;
  return TRUE;
}

gboolean
trc_catalog_find_program (const TrcModel *model,
                          const TrcHost *host,
                          guint64 id,
                          const TrcProgram **program,
                          GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&model->catalog->lock);
  TrcHostCatalog *catalog = get_directory (model, host, error);
  guint32 place = catalog != NULL ? trc_index_find (&catalog->program_ids, id) : TRC_NONE;

  *program = NULL;
  if (catalog == NULL || place >= catalog->programs.len)
    return catalog != NULL;
  if (!decode (&catalog->programs.data[place], error))
    return FALSE;

  *program = catalog->programs.data[place].program;
  return TRUE;
}

/* A library's files are left out: their base names, such as core.py, recur in every package. */
static void
list_paths (GHashTable *paths, const TrcStacks *stacks)
{
  TRC_VEC_FOREACH (frame, &stacks->frames)
    {
      const char *path = trc_stacks_text (stacks, frame->file);
      const char *slash = strrchr (path, '/');
      gpointer known;

      if (slash == NULL || trc_path_is_library (path))
        continue;
      g_hash_table_insert (paths, (gpointer) (slash + 1),
                           !g_hash_table_lookup_extended (paths, slash + 1, NULL, &known) ||
                                   g_strcmp0 (known, path) == 0
                               ? (gpointer) path
                               : NULL);
    }
}

const char *
trc_catalog_complete_path (const TrcModel *model, const TrcHost *host, const char *base_name)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&model->catalog->lock);
  TrcHostCatalog *catalog = get_directory (model, host, NULL);

  if (catalog == NULL)
    return NULL;
  if (catalog->paths == NULL)
    {
      catalog->paths = g_hash_table_new (g_str_hash, g_str_equal);
      TRC_VEC_FOREACH (entry, &catalog->programs)
        if (decode (entry, NULL) && entry->program != NULL)
          list_paths (catalog->paths, entry->program->stacks);
    }
  return g_hash_table_lookup (catalog->paths, base_name);
}
