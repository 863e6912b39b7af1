/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

static gboolean
write_stacks (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  Cli *cli = data;
  g_autoptr (TraceryTable) table = tracery_document_list_stacks (cli->document, NULL, error);
  g_autoptr (CliRows) rows = cli_rows_new (cli->format, stream);
  guint count;

  if (table == NULL)
    return FALSE;
  if ((count = g_list_model_get_n_items (G_LIST_MODEL (table))) == 0)
    cli_report (
        "",
        _ ("There are no stacks of ops. Those of a capture’s events are given by “events --stack”"));

  cli_rows_add_column (rows, "key", _ ("Op"), CLI_COLUMN_TEXT);
  cli_rows_add_column (rows, "stack", _ ("Stack"), CLI_COLUMN_TEXT);
  for (guint i = 0; i < MIN (count, (guint) cli->limit); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (G_LIST_MODEL (table), i);
      g_autoptr (TraceryStack) stack =
          tracery_document_dup_stack (cli->document, tracery_row_get_string (row, "key"));

      cli_rows_text (rows, tracery_row_get_string (row, "key"));
      cli_rows_stack (rows, stack, cli->format);
      if (!cli_rows_end_row (rows, error))
        return FALSE;
    }
  return cli_rows_finish (rows, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  return cli_open (cli, cli->arguments, error) && cli_write (cli, write_stacks, cli, error);
}

const CliCommand cli_stacks = {
  .name = "stacks",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("List the ops of TensorFlow stack frame files, with their stacks"),
  .examples = "  tracery-cli stacks saved_model/\n"
              "  tracery-cli stacks --json tfdbg/\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_LIMIT,
  .run = run,
};
