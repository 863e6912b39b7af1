/* SPDX-License-Identifier: MIT */

#pragma once

#include "cli-rows.h"

/* The library's tables and stacks, as the command line writes them. */

gboolean cli_table_write (TraceryTable *table,
                          CliFormat format,
                          guint limit,
                          GOutputStream *stream,
                          GError **error);

/* Takes over the table and writes it where the options say. For NULL, gives FALSE. */
gboolean cli_table_output (Cli *cli, TraceryTable *table, GError **error);

void cli_table_add_columns (CliRows *rows, TraceryTable *table);
void cli_table_add_cell (CliRows *rows,
                         TraceryTable *table,
                         TraceryRow *row,
                         guint column,
                         CliFormat format);
void cli_table_add_cells (CliRows *rows, TraceryTable *table, TraceryRow *row, CliFormat format);

/* A list of objects. Floating. */
GVariant *cli_table_to_variant (TraceryTable *table);

/* One row, whose columns are the keys of a dictionary. */
gboolean
cli_write_object (GVariant *object, CliFormat format, GOutputStream *stream, GError **error);

/* A cell with a stack, which may be NULL. */
void cli_rows_stack (CliRows *rows, TraceryStack *stack, CliFormat format);
