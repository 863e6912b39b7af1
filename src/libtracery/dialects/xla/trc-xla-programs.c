/* SPDX-License-Identifier: MIT */

/* Finds the compiled programs of a file, and decodes each when it is first needed. */

#include "trc-xla-private.h"

typedef struct
{
  const TrcDevice *device;
  guint32 kind;
  TrcOnce decoded;     /* the entry itself, once `program` is set */
  TrcProgram *program; /* NULL if its bytes are no program */
} Entry;

typedef struct
{
  TrcIndex ids;
  TRC_VEC (Entry) entries;
} Programs;

void
trc_xla_free_programs (gpointer data)
{
  Programs *programs = data;

  TRC_VEC_FOREACH (entry, &programs->entries)
    g_clear_pointer (&entry->program, trc_program_free);
  trc_vec_clear (&programs->entries);
  trc_index_clear (&programs->ids);
  g_free (programs);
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
list_kind (Programs *programs,
           TrcReader *reader,
           const TrcDevice *device,
           guint32 number,
           GError **error)
{
  const TrcKind *kind = &device->kinds.data[number];
  const char *bracket = strrchr (kind->long_name != NULL ? kind->long_name : kind->name, '(');
  gint64 id = bracket != NULL ? (gint64) g_ascii_strtoull (bracket + 1, NULL, 10) : -1;
  guint32 place;

  if (kind->args_offset == 0)
    return TRUE;

  if (device->keys & XLA_BIT (PROGRAM_ID))
    {
      const TrcArgs *args = trc_reader_read_kind (reader, device, number, error);

      if (args == NULL)
        return FALSE;
      if (find_program_bytes (args) == NULL)
        return TRUE;

      trc_args_get_integer (args, XLA_PROGRAM_ID, &id);
    }

  place = trc_index_add (&programs->ids, (guint64) id);
  if (place == TRC_NONE || !trc_vec_extend (&programs->entries, place + 1))
    return trc_fail_memory (error);

  programs->entries.data[place] = (Entry){ .device = device, .kind = number };
  return TRUE;
}

static gpointer
list_programs (gpointer data, GCancellable *cancellable, GError **error)
{
  const XlaHost *host = data;
  g_auto (TrcReader) reader = { 0 };
  Programs *programs = g_new0 (Programs, 1);

  for (guint i = 0; i < host->catalogues->len; i++)
    {
      const TrcDevice *device = host->catalogues->pdata[i];

      for (guint32 kind = 0; kind < device->kinds.len; kind++)
        if (!list_kind (programs, &reader, device, kind, error))
          {
            trc_xla_free_programs (programs);
            return NULL;
          }
    }

  return programs;
}

static Programs *
get_programs (XlaHost *host, GError **error)
{
  return trc_once_get (&host->programs, list_programs, host, NULL, error);
}

static gpointer
decode (gpointer data, GCancellable *cancellable, GError **error)
{
  Entry *entry = data;
  g_auto (TrcReader) reader = { 0 };
  const TrcArgs *args = trc_reader_read_kind (&reader, entry->device, entry->kind, error);
  const TrcArg *bytes;

  if (args == NULL)
    return NULL;

  bytes = find_program_bytes (args);
  if (bytes == NULL)
    return entry;

  if (!entry->device->decoder->decode_program ((const guint8 *) bytes->text, bytes->size,
                                               &entry->program, error))
    return NULL;

  return entry;
}

static gboolean
ensure_decoded (Entry *entry, GError **error)
{
  return trc_once_get (&entry->decoded, decode, entry, NULL, error) != NULL;
}

gboolean
trc_xla_find_program (const TrcHost *host, guint64 id, const TrcProgram **program, GError **error)
{
  Programs *programs = get_programs (host->dialect_data, error);
  guint32 place;

  *program = NULL;
  if (programs == NULL)
    return FALSE;

  place = trc_index_find (&programs->ids, id);
  if (place == TRC_NONE)
    return TRUE;
  if (!ensure_decoded (&programs->entries.data[place], error))
    return FALSE;

  *program = programs->entries.data[place].program;
  return TRUE;
}

/* From a base name to the one path in the programs that has it, or to NULL. */
static gpointer
list_paths (gpointer host, GCancellable *cancellable, GError **error)
{
  Programs *programs = get_programs (host, error);
  GHashTable *paths;

  if (programs == NULL)
    return NULL;

  paths = g_hash_table_new (g_str_hash, g_str_equal);
  TRC_VEC_FOREACH (entry, &programs->entries)
    if (ensure_decoded (entry, NULL) && entry->program != NULL)
      trc_stacks_index_paths (entry->program->stacks, paths);

  return paths;
}

/* The Python tracer records only base names. */
const char *
trc_xla_complete_path (const TrcHost *host, const char *base_name)
{
  XlaHost *data = host->dialect_data;
  GHashTable *paths = trc_once_get (&data->paths, list_paths, data, NULL, NULL);

  return paths != NULL ? g_hash_table_lookup (paths, base_name) : NULL;
}

static const char *
skip_prefix (const char *text, const char *prefix)
{
  return g_str_has_prefix (text, prefix) ? text + strlen (prefix) : text;
}

/* `PjitFunction(f)`, `jit_f:XLA GPU module` and `jit_f(3)` all speak of one function. Only letters
 * and digits count, because a module's name has other characters replaced. */
guint64
trc_xla_hash_program (const char *name)
{
  const char *text = skip_prefix (name, "PjitFunction(");
  gboolean is_call = text != name;
  guint64 hash = 1;

  if (!is_call && strstr (name, "::") != NULL)
    return 0;

  text = skip_prefix (skip_prefix (text, "jit("), "jit_");
  for (; *text != '\0' && (is_call || strchr ("(:", *text) == NULL); text++)
    if (g_ascii_isalnum (*text))
      hash = trc_mix (hash + (guchar) *text);

  return hash;
}
