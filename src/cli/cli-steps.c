/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

static gboolean split;

static const GOptionEntry options[] = {
  { "split", 0, 0, G_OPTION_ARG_NONE, &split,
    N_ ("Divide each device’s steps into compute, communication, transfers and idle time"), NULL },
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (TraceryAnalysis) analysis = NULL;
  TraceryTable *table;

  if (!cli_open (cli, cli->arguments, error) || (analysis = cli_analyse (cli, error)) == NULL)
    return FALSE;

  table = split ? tracery_analysis_list_splits (analysis, NULL, error)
                : tracery_analysis_list_steps (analysis, NULL, error);
  if (table != NULL && g_list_model_get_n_items (G_LIST_MODEL (table)) == 0)
    cli_report ("", split ? CLI_NO_OPS : CLI_NO_STEPS);
  return cli_table_output (cli, table, error);
}

const CliCommand cli_steps = {
  .name = "steps",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("List the steps, and why the slow ones were slow"),
  .examples = "  tracery-cli steps logs/\n"
              "  tracery-cli steps --split --csv --output steps.csv logs/\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_LIMIT,
  .options = options,
  .run = run,
};
