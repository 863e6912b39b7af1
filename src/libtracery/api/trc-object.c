/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

#include <glib/gi18n-lib.h>

__attribute__ ((constructor)) static void
bind_translations (void)
{
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

static GQuark
getter_quark (void)
{
  return g_quark_from_static_string ("tracery-getter");
}

static void
call_getter (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const TrcProperty *property = g_param_spec_get_qdata (pspec, getter_quark ());

#define CALL(Type) (((Type (*) (gpointer)) property->getter) (object))
  switch (property->type)
    {
    case G_TYPE_STRING:
      g_value_set_string (value, CALL (const char *));
      break;
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, CALL (gboolean));
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, CALL (guint));
      break;
    case G_TYPE_INT64:
      g_value_set_int64 (value, CALL (gint64));
      break;
    case G_TYPE_UINT64:
      g_value_set_uint64 (value, CALL (guint64));
      break;
    case G_TYPE_DOUBLE:
      g_value_set_double (value, CALL (double));
      break;
    case G_TYPE_ENUM:
      g_value_set_enum (value, CALL (int));
      break;
    default:
      g_value_set_object (value, CALL (gpointer));
      break;
    }
#undef CALL
}

static GParamSpec *
make_pspec (const TrcProperty *property)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  const char *name = property->name;

  switch (property->type)
    {
    case G_TYPE_STRING:
      return g_param_spec_string (name, NULL, NULL, NULL, flags);
    case G_TYPE_BOOLEAN:
      return g_param_spec_boolean (name, NULL, NULL, FALSE, flags);
    case G_TYPE_UINT:
      return g_param_spec_uint (name, NULL, NULL, 0, G_MAXUINT, 0, flags);
    case G_TYPE_INT64:
      return g_param_spec_int64 (name, NULL, NULL, G_MININT64, G_MAXINT64, 0, flags);
    case G_TYPE_UINT64:
      return g_param_spec_uint64 (name, NULL, NULL, 0, G_MAXUINT64, 0, flags);
    case G_TYPE_DOUBLE:
      return g_param_spec_double (name, NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0, flags);
    case G_TYPE_ENUM:
      return g_param_spec_enum (name, NULL, NULL, property->get_type (), 0, flags);
    default:
      return g_param_spec_object (name, NULL, NULL, property->get_type (), flags);
    }
}

void
trc_class_install_getters (GObjectClass *object_class, const TrcProperty *properties, gsize count)
{
  object_class->get_property = call_getter;
  for (guint i = 0; i < count; i++)
    {
      GParamSpec *pspec = make_pspec (&properties[i]);

      g_param_spec_set_qdata (pspec, getter_quark (), (gpointer) &properties[i]);
      g_object_class_install_property (object_class, i + 1, pspec);
    }
}

static GVariant *
arg_to_variant (const TrcArg *arg)
{
  switch (arg->type)
    {
    case TRC_ARG_INT:
      return g_variant_new_int64 (arg->integer);
    case TRC_ARG_UINT:
      return g_variant_new_uint64 ((guint64) arg->integer);
    case TRC_ARG_DOUBLE:
      return g_variant_new_double (arg->real);
    case TRC_ARG_BYTES:
      return g_variant_new_parsed ("{'bytes': <%t>}", (guint64) arg->size);
    default:
      return g_variant_new_take_string (trc_arg_to_text (arg));
    }
}

GVariant *
trc_args_to_variant (const TrcArgs *args)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  GVariantBuilder builder;

  TRC_VEC_FOREACH (arg, &args->list)
    {
      g_ptr_array_add (names, g_utf8_make_valid (arg->name, arg->name_size));
      g_hash_table_insert (latest, names->pdata[names->len - 1], arg);
    }

  g_variant_builder_init (&builder, G_VARIANT_TYPE_VARDICT);
  for (guint i = 0; i < names->len; i++)
    if (g_hash_table_lookup (latest, names->pdata[i]) == &args->list.data[i])
      g_variant_builder_add (&builder, "{sv}", names->pdata[i],
                             arg_to_variant (&args->list.data[i]));
  return g_variant_ref_sink (g_variant_builder_end (&builder));
}

GVariant *
trc_cell_to_variant (const TrcCell *cell)
{
  switch (cell->type)
    {
    case TRC_CELL_TEXT:
      return g_variant_ref_sink (g_variant_new_string (cell->text));
    case TRC_CELL_REAL:
      return g_variant_ref_sink (g_variant_new_double (cell->real));
    case TRC_CELL_INTEGER:
      return g_variant_ref_sink (g_variant_new_int64 (cell->integer));
    case TRC_CELL_BOOLEAN:
      return g_variant_ref_sink (g_variant_new_boolean (cell->integer != 0));
    default:
      return NULL;
    }
}
