/* SPDX-License-Identifier: MIT */

#include "cli.h"

static char *target;

static const GOptionEntry options[] = {
  { "to", 0, 0, G_OPTION_ARG_STRING, &target, N_ ("The format to write"), "chrome-json|pprof" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
write_chrome_json (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  Cli *cli = data;
  g_autoptr (TraceryEventSet) events = NULL;

  if (tracery_document_get_content (cli->document) != TRACERY_CONTENT_EVENTS)
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
          _ ("Only a capture has the events that Chrome trace JSON holds. Try --to pprof"));
      return FALSE;
    }
  events = tracery_document_find_events (cli->document, cli->filter, cancellable, error);
  if (events == NULL)
    return FALSE;
  return tracery_event_set_write_chrome_json (events, stream, cancellable, error);
}

static gboolean
write_pprof (GOutputStream *stream, GCancellable *cancellable, gpointer tree, GError **error)
{
  return tracery_call_tree_write_pprof (tree, stream, cancellable, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  gboolean is_pprof = g_strcmp0 (target, "pprof") == 0;
  g_autoptr (TraceryCallTree) tree = NULL;

  if (!is_pprof && g_strcmp0 (target, "chrome-json") != 0)
    return cli_fail_usage (error, _ ("--to must be chrome-json or pprof"));
  if (!is_pprof && cli->has_grouping)
    return cli_fail_usage (error, _ ("%s does not go with %s"), "--by", "--to chrome-json");
  if (cli->output_path == NULL)
    return cli_fail_usage (error, _ ("Name the file with --output"));
  if (!cli_open (cli, cli->arguments, error))
    return FALSE;
  if (!is_pprof)
    return cli_write (cli, write_chrome_json, cli, error);

  tree = cli_compute_call_tree (cli, cli->document, error);
  if (tree == NULL)
    return FALSE;
  return cli_write (cli, write_pprof, tree, error);
}

const CliCommand cli_export = {
  .name = "export",
  .synopsis = N_ ("--to FORMAT --output FILE PATH…"),
  .summary = N_ ("Convert to Chrome trace JSON or pprof"),
  .examples = "  tracery-cli export --to chrome-json --output step.json --end 60ms logs/\n"
              "  tracery-cli export --to pprof --by line --output ops.pb.gz logs/\n",
  .flags = CLI_TAKES_FILTER | CLI_TAKES_SAMPLES | CLI_TAKES_GROUPING | CLI_TAKES_STEPS,
  .options = options,
  .run = run,
};
