/* SPDX-License-Identifier: MIT */

#include "trc-args.h"

#include <glib/gi18n-lib.h>

#define NUMBER_SIZE 40

TrcKey
trc_key_find (const TrcKeyName *keys, const char *name, gsize size)
{
  for (const TrcKeyName *entry = keys; entry->name != NULL; entry++)
    if (entry->size == size && memcmp (entry->name, name, size) == 0)
      return entry->key;

  return TRC_KEY_OTHER;
}

const TrcArg *
trc_args_find_name (const TrcArgs *args, const char *name)
{
  const TrcArg *found = NULL;

  TRC_VEC_FOREACH (arg, &args->list)
    if (arg->name_size == strlen (name) && memcmp (arg->name, name, arg->name_size) == 0)
      found = arg;
  return found;
}

void
trc_args_clear (TrcArgs *args)
{
  trc_vec_clear (&args->list);
  args->present = 0;
}

gboolean
trc_args_check_size (const TrcArgs *args, GError **error)
{
  gsize size = 0;

  TRC_VEC_FOREACH (arg, &args->list)
    size += trc_arg_measure (arg);
  return size <= TRC_MAX_ARGS_SIZE ||
         trc_fail (error, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("The arguments of an event or device are longer than the limit of %u MiB"),
                   TRC_MAX_ARGS_SIZE >> 20);
}

static gboolean
copy_number (const TrcArg *arg, char text[NUMBER_SIZE])
{
  if (arg->type != TRC_ARG_TEXT || arg->size == 0 || arg->size >= NUMBER_SIZE)
    return FALSE;
  memcpy (text, arg->text, arg->size);
  text[arg->size] = '\0';
  return TRUE;
}

gboolean
trc_arg_to_integer (const TrcArg *arg, gint64 *value)
{
  char text[NUMBER_SIZE];
  guint64 bits;

  if (arg->type == TRC_ARG_INT || arg->type == TRC_ARG_UINT)
    *value = arg->integer;
  else if (arg->type == TRC_ARG_DOUBLE && arg->real > -9e18 && arg->real < 9e18)
    *value = (gint64) arg->real;
  else if (!copy_number (arg, text))
    return FALSE;
  else if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, &bits, NULL))
    *value = (gint64) bits;
  else
    return g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, value, NULL);
  return TRUE;
}

gboolean
trc_arg_to_real (const TrcArg *arg, double *value)
{
  char text[NUMBER_SIZE];
  char *end = NULL;

  if (arg == NULL)
    return FALSE;
  if (arg->type == TRC_ARG_INT)
    *value = (double) arg->integer;
  else if (arg->type == TRC_ARG_UINT)
    *value = (double) (guint64) arg->integer;
  else if (arg->type == TRC_ARG_DOUBLE)
    *value = arg->real;
  else if (copy_number (arg, text))
    *value = g_ascii_strtod (text, &end);
  else
    return FALSE;
  return end == NULL || *end == '\0';
}

/* With its mark, the text still fits a pool of strings. Programs read it too, so it is not
 * translated. */
static char *
dup_marked_start (const char *text, gsize size)
{
  g_autofree char *mark = g_strdup_printf ("… [cut from %" G_GSIZE_FORMAT " bytes]", size);
  g_autofree char *start = g_utf8_make_valid (text, TRC_MAX_STRING);
  char *end = g_utf8_find_prev_char (start, start + TRC_MAX_STRING - strlen (mark));

  *end = '\0';
  return g_strconcat (start, mark, NULL);
}

char *
trc_arg_to_text (const TrcArg *arg)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  switch (arg->type)
    {
    case TRC_ARG_INT:
      return g_strdup_printf ("%" G_GINT64_FORMAT, arg->integer);
    case TRC_ARG_UINT:
      return g_strdup_printf ("%" G_GUINT64_FORMAT, (guint64) arg->integer);
    case TRC_ARG_DOUBLE:
      return g_strdup (g_ascii_dtostr (text, sizeof text, arg->real));
    case TRC_ARG_TEXT:
      if (arg->size > TRC_MAX_STRING)
        return dup_marked_start (arg->text, arg->size);
      return g_utf8_make_valid (arg->text, (gssize) arg->size);
    default:
      return g_strdup ("");
    }
}
