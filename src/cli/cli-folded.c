/* SPDX-License-Identifier: MIT */

#include "cli.h"

static gboolean
write_folded (GOutputStream *stream, GCancellable *cancellable, gpointer tree, GError **error)
{
  return tracery_call_tree_write_folded (tree, stream, cancellable, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (TraceryCallTree) tree = NULL;

  return cli_open (cli, cli->arguments, error) &&
         (tree = cli_compute_call_tree (cli, cli->document, error)) != NULL &&
         cli_write (cli, write_folded, tree, error);
}

const CliCommand cli_folded = {
  .name = "folded",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("Write folded stacks, a line for each with its weight"),
  .examples = "  tracery-cli folded --type samples cpu.otlp\n"
              "  tracery-cli folded --by scope logs/\n",
  .flags = CLI_TAKES_FILTER | CLI_TAKES_SAMPLES | CLI_TAKES_GROUPING,
  .run = run,
};
