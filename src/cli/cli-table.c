/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

void
cli_table_add_columns (CliRows *rows, TraceryTable *table)
{
  for (guint i = 0; i < tracery_table_get_n_columns (table); i++)
    {
      const char *title = tracery_table_get_column_title (table, i);

      cli_rows_add_column (rows, tracery_table_get_column_key (table, i), title,
                           title == NULL                                      ? CLI_COLUMN_DATA
                           : tracery_table_get_column_unit (table, i) != NULL ? CLI_COLUMN_NUMBER
                                                                              : CLI_COLUMN_TEXT);
    }
}

void
cli_table_add_cell (CliRows *rows,
                    TraceryTable *table,
                    TraceryRow *row,
                    guint column,
                    CliFormat format)
{
  const char *key = tracery_table_get_column_key (table, column);
  g_autoptr (GVariant) value = NULL;
  g_autofree char *shown = NULL;
  const char *text = NULL;
  gint64 integer = 0;

  if (format == CLI_TEXT)
    {
      shown = tracery_row_format (row, key);
      cli_rows_text (rows, shown);
      return;
    }

  /* Nearly all cells are one of these, and need no variant. */
  if (tracery_table_get_column_unit (table, column) == NULL)
    text = tracery_row_get_string (row, key);
  else
    integer = tracery_row_get_integer (row, key);

  if (text != NULL)
    cli_rows_text (rows, text);
  else if (integer != 0)
    cli_rows_integer (rows, integer, NULL);
  else
    {
      value = tracery_row_dup_value (row, key);
      cli_rows_value (rows, value, NULL);
    }
}

void
cli_table_add_cells (CliRows *rows, TraceryTable *table, TraceryRow *row, CliFormat format)
{
  for (guint i = 0; i < tracery_table_get_n_columns (table); i++)
    cli_table_add_cell (rows, table, row, i, format);
}

gboolean
cli_table_write (TraceryTable *table,
                 CliFormat format,
                 guint limit,
                 GOutputStream *stream,
                 GError **error)
{
  g_autoptr (CliRows) rows = cli_rows_new (format, stream);

  cli_table_add_columns (rows, table);
  for (guint i = 0; i < MIN (limit, g_list_model_get_n_items (G_LIST_MODEL (table))); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (G_LIST_MODEL (table), i);

      cli_table_add_cells (rows, table, row, format);
      if (!cli_rows_end_row (rows, error))
        return FALSE;
    }
  return cli_rows_finish (rows, error);
}

typedef struct
{
  Cli *cli;
  TraceryTable *table;
} Output;

static gboolean
write_output (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  const Output *output = data;

  return cli_table_write (output->table, output->cli->format, (guint) output->cli->limit, stream,
                          error);
}

gboolean
cli_table_output (Cli *cli, TraceryTable *table, GError **error)
{
  g_autoptr (TraceryTable) owned = table;

  return owned != NULL && cli_write (cli, write_output, &(Output){ cli, owned }, error);
}

GVariant *
cli_table_to_variant (TraceryTable *table)
{
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (table)); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (G_LIST_MODEL (table), i);

      g_variant_builder_open (&list, G_VARIANT_TYPE_VARDICT);
      for (guint column = 0; column < tracery_table_get_n_columns (table); column++)
        {
          const char *key = tracery_table_get_column_key (table, column);
          g_autoptr (GVariant) value = tracery_row_dup_value (row, key);

          g_variant_builder_add (&list, "{sv}", key,
                                 value != NULL ? value
                                               : g_variant_new_maybe (G_VARIANT_TYPE_STRING, NULL));
        }
      g_variant_builder_close (&list);
    }
  return g_variant_builder_end (&list);
}

gboolean
cli_write_object (GVariant *object, CliFormat format, GOutputStream *stream, GError **error)
{
  g_autoptr (CliRows) rows = cli_rows_new (format, stream);
  GVariantIter iter;
  const char *key;
  GVariant *value;

  for (g_variant_iter_init (&iter, object); g_variant_iter_loop (&iter, "{&sv}", &key, &value);)
    cli_rows_add_column (rows, key, key, CLI_COLUMN_DATA);
  for (g_variant_iter_init (&iter, object); g_variant_iter_loop (&iter, "{&sv}", &key, &value);)
    cli_rows_value (rows, value, NULL);
  return cli_rows_end_row (rows, error) && cli_rows_finish (rows, error);
}

void
cli_rows_stack (CliRows *rows, TraceryStack *stack, CliFormat format)
{
  g_autoptr (GString) shown = g_string_new (NULL);
  g_autoptr (GVariant) value = NULL;
  GVariantBuilder frames;

  g_variant_builder_init (&frames, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; stack != NULL && i < g_list_model_get_n_items (G_LIST_MODEL (stack)); i++)
    {
      g_autoptr (TraceryFrame) frame = g_list_model_get_item (G_LIST_MODEL (stack), i);
      const char *file = tracery_frame_get_file (frame),
                 *function = tracery_frame_get_function (frame);

      if (format == CLI_TEXT)
        {
          g_string_append (shown, i > 0 ? " > " : "");
          if (*file != '\0')
            g_string_append_printf (shown, "%s:%u%s", file, tracery_frame_get_line (frame),
                                    *function != '\0' ? " " : "");
          g_string_append (shown, function);
          continue;
        }
      g_variant_builder_open (&frames, G_VARIANT_TYPE_VARDICT);
      g_variant_builder_add (&frames, "{sv}", "file", g_variant_new_string (file));
      g_variant_builder_add (&frames, "{sv}", "line",
                             g_variant_new_int64 (tracery_frame_get_line (frame)));
      g_variant_builder_add (&frames, "{sv}", "column",
                             g_variant_new_int64 (tracery_frame_get_column (frame)));
      g_variant_builder_add (&frames, "{sv}", "function", g_variant_new_string (function));
      g_variant_builder_close (&frames);
    }
  value = g_variant_ref_sink (g_variant_builder_end (&frames));
  cli_rows_value (rows, stack != NULL ? value : NULL, shown->str);
}
