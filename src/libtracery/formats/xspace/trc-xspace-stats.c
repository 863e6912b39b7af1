/* SPDX-License-Identifier: MIT */

/* Decodes XSpace stats, when somebody asks for them. */

#include "trc-xspace-private.h"

#include "formats/hlo/trc-hlo.h"

G_ALWAYS_INLINE static inline const TrcStatName *
find_name (const TrcStatTable *table, guint64 id)
{
  static const TrcStatName unknown = { "?", 1, TRC_KEY_OTHER };
  guint32 number = trc_id_map_find (&table->ids, id);

  return number != TRC_NONE ? &table->names.data[number] : &unknown;
}

G_ALWAYS_INLINE static inline gboolean
decode_stat (const TrcStatTable *table, const TrcField *stat, TrcArg *arg)
{
  TrcWire wire = trc_wire_enter (stat);
  const TrcStatName *name;
  TrcField field = { 0 };
  guint64 id = 0;

  arg->type = TRC_ARG_EMPTY;
  arg->text = NULL;
  arg->integer = 0;
  while (trc_wire_next (&wire, &field))
    switch (field.tag)
      {
      case TRC_VARINT (1):
        id = field.value;
        break;
      case TRC_FIXED64 (2):
        arg->type = TRC_ARG_DOUBLE;
        arg->real = trc_field_double (&field);
        break;
      case TRC_VARINT (3):
      case TRC_VARINT (4):
        arg->type = field.tag == TRC_VARINT (3) ? TRC_ARG_UINT : TRC_ARG_INT;
        arg->integer = (gint64) field.value;
        break;
      case TRC_BYTES (5):
      case TRC_BYTES (6):
        arg->type = field.tag == TRC_BYTES (5) ? TRC_ARG_TEXT : TRC_ARG_BYTES;
        arg->is_interned = FALSE;
        arg->text = (const char *) field.data;
        arg->size = field.value;
        break;
      case TRC_VARINT (7):
        name = find_name (table, field.value);
        arg->type = TRC_ARG_TEXT;
        arg->is_interned = TRUE;
        arg->text = name->text;
        arg->size = name->size;
        break;
      default:
        break;
      }

  name = find_name (table, id);
  arg->name = name->text;
  arg->name_size = name->size;
  arg->key = (guint8) name->key;
  return !wire.failed;
}

gboolean
trc_xstat_decode (const TrcStatTable *table, const TrcField *stat, TrcArg *arg)
{
  return decode_stat (table, stat, arg);
}

/* A damaged stat is left out, and the event's others still count. */
static gboolean
read_stats (const TrcDevice *device, TrcWire wire, guint32 tag, TrcArgs *args, GError **error)
{
  TrcField field = { 0 };
  while (trc_wire_next (&wire, &field))
    {
      if (field.tag != tag)
        continue;
      if (!trc_vec_reserve (&args->list, args->list.len + 1))
        return trc_fail_memory (error);
      if (decode_stat (device->tables, &field, &args->list.data[args->list.len]))
        trc_args_accept (args);
    }
  return TRUE;
}

static gboolean
read_event (const TrcDevice *device,
            TrcWindow *window,
            guint64 offset,
            TrcArgs *args,
            GError **error)
{
  TrcWire wire;

  return trc_wire_open_at (window, offset, &wire, error) &&
         read_stats (device, wire, TRC_BYTES (4), args, error);
}

static gboolean
read_kind (const TrcDevice *device,
           TrcWindow *window,
           guint64 offset,
           TrcArgs *args,
           GError **error)
{
  TrcWire wire;

  return trc_wire_open_at (window, offset, &wire, error) &&
         read_stats (device, wire, TRC_BYTES (5), args, error);
}

static void
free_tables (gpointer data)
{
  TrcStatTable *table = data;

  trc_id_map_clear (&table->ids);
  trc_vec_clear (&table->names);
  g_free (table);
}

const TrcDecoder trc_xspace_decoder = { read_event, read_kind, trc_wire_load_at, free_tables,
                                        trc_hlo_decode };
