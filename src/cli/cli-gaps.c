/* SPDX-License-Identifier: MIT */

#include "cli-notes.h"
#include "cli-table.h"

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

  table = tracery_analysis_list_gaps (analysis, NULL, error);
  if (table == NULL)
    return FALSE;

  if (g_list_model_get_n_items (G_LIST_MODEL (table)) == 0)
    cli_report ("", CLI_NO_GAPS);
  if (!cli_table_output (cli, g_steal_pointer (&table), error))
    return FALSE;

  return cli_notes_report (cli, "devices", error);
}

const CliCommand cli_gaps = {
  .name = "gaps",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("List the longest idle gaps, and what the host did meanwhile"),
  .examples = "  tracery-cli gaps -n 5 logs/\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_LIMIT | CLI_TAKES_STEPS,
  .run = run,
};
