/* SPDX-License-Identifier: MIT */

#pragma once

#include "cli.h"

/* Streams rows as an aligned table, JSON lines or CSV. Declare the columns, then
 * give each row's cells in their order. */
typedef struct _CliRows CliRows;

typedef enum
{
  CLI_COLUMN_TEXT,
  CLI_COLUMN_NUMBER, /* aligned to the right */
  CLI_COLUMN_DATA,   /* left out of the table for people */
} CliColumnKind;

CliRows *cli_rows_new (CliFormat format, GOutputStream *stream);
void cli_rows_free (CliRows *rows);
void cli_rows_add_column (CliRows *rows, const char *key, const char *title, CliColumnKind kind);

void cli_rows_text (CliRows *rows, const char *text);

/* People see the value in its `unit`; with NULL, as it is. */
void cli_rows_integer (CliRows *rows, gint64 value, const char *unit);

/* People see `shown`; with NULL, the value as JSON. */
void cli_rows_value (CliRows *rows, GVariant *value, const char *shown);

gboolean cli_rows_end_row (CliRows *rows, GError **error);
gboolean cli_rows_finish (CliRows *rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CliRows, cli_rows_free)
