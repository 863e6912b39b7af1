/* SPDX-License-Identifier: MIT */

#include "cli-notes.h"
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
  g_autoptr (TraceryTable) table = NULL;

  if (!cli_open (cli, cli->arguments, error))
    return FALSE;

  analysis = cli_analyse (cli, error);
  if (analysis == NULL)
    return FALSE;

  if (split)
    table = tracery_analysis_list_splits (analysis, NULL, error);
  else
    table = tracery_analysis_list_steps (analysis, NULL, error);
  if (table == NULL)
    return FALSE;

  if (g_list_model_get_n_items (G_LIST_MODEL (table)) == 0)
    cli_report ("", split ? CLI_NO_OPS : CLI_NO_STEPS);
  if (!cli_table_output (cli, g_steal_pointer (&table), error))
    return FALSE;

  if (!cli_notes_report (cli, "steps", error))
    return FALSE;
  if (!split)
    return TRUE;
  return cli_notes_report (cli, "devices", error);
}

const CliCommand cli_steps = {
  .name = "steps",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("List the steps, and why the slow ones were slow"),
  .examples = "  tracery-cli steps logs/\n"
              "  tracery-cli steps --split --csv --output steps.csv logs/\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_LIMIT | CLI_TAKES_STEPS,
  .options = options,
  .run = run,
};
