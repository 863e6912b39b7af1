/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

#include <unistd.h>

static gboolean with_args;
static gboolean with_stack;
static gboolean with_derived;

static const GOptionEntry options[] = {
  { "args", 0, 0, G_OPTION_ARG_NONE, &with_args, N_ ("Add each event’s arguments"), NULL },
  { "stack", 0, 0, G_OPTION_ARG_NONE, &with_stack, N_ ("Add the source code behind each event"),
    NULL },
  { "derived", 0, 0, G_OPTION_ARG_NONE, &with_derived, N_ ("Add the events of derived tracks"),
    NULL },
  G_OPTION_ENTRY_NULL,
};

static void
add_columns (CliRows *rows)
{
  cli_rows_add_column (rows, "id", _ ("ID"), CLI_COLUMN_NUMBER);
  cli_rows_add_column (rows, "host", _ ("Host"), CLI_COLUMN_TEXT);
  cli_rows_add_column (rows, "device", _ ("Device"), CLI_COLUMN_TEXT);
  cli_rows_add_column (rows, "track", _ ("Track"), CLI_COLUMN_TEXT);
  cli_rows_add_column (rows, "name", _ ("Name"), CLI_COLUMN_TEXT);
  cli_rows_add_column (rows, "start_ps", _ ("Start"), CLI_COLUMN_NUMBER);
  cli_rows_add_column (rows, "duration_ps", _ ("Duration"), CLI_COLUMN_NUMBER);
  if (with_derived)
    cli_rows_add_column (rows, "derived", NULL, CLI_COLUMN_DATA);
  if (with_args)
    cli_rows_add_column (rows, "args", _ ("Arguments"), CLI_COLUMN_TEXT);
  if (with_stack)
    {
      cli_rows_add_column (rows, "stack", _ ("Stack"), CLI_COLUMN_TEXT);
      cli_rows_add_column (rows, "stack_uncertain", "", CLI_COLUMN_TEXT);
    }
}

static void
add_flag (CliRows *rows, gboolean flag, const char *shown)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (g_variant_new_boolean (flag));

  cli_rows_value (rows, value, flag ? shown : "");
}

static gboolean
add_stack (CliRows *rows, TraceryEvent *event, CliFormat format, GError **error)
{
  GError *local_error = NULL;
  g_autoptr (TraceryStack) stack = tracery_event_get_stack (event, &local_error);

  if (local_error != NULL)
    {
      g_propagate_error (error, local_error);
      return FALSE;
    }
  cli_rows_stack (rows, stack, format);
  add_flag (rows, stack != NULL && tracery_stack_get_uncertain (stack), _ ("(a guess)"));
  return TRUE;
}

static gboolean
add_event (CliRows *rows, TraceryEvent *event, CliFormat format, GError **error)
{
  g_autoptr (TraceryTrack) track = tracery_event_dup_track (event);
  g_autoptr (TraceryDevice) device = tracery_track_dup_device (track);
  g_autoptr (GVariant) args = NULL;

  if (with_args && (args = tracery_event_get_args (event, error)) == NULL)
    return FALSE;

  cli_rows_integer (rows, (gint64) tracery_event_get_id (event), NULL);
  cli_rows_text (rows, tracery_device_get_host (device));
  cli_rows_text (rows, tracery_device_get_name (device));
  cli_rows_text (rows, tracery_track_get_name (track));
  cli_rows_text (rows, tracery_event_get_name (event));
  cli_rows_time (rows, tracery_event_get_start (event));
  cli_rows_integer (rows, tracery_event_get_duration (event), "picoseconds");
  if (with_derived)
    add_flag (rows, tracery_event_get_derived (event), "");
  if (with_args)
    cli_rows_value (rows, args, NULL);
  return (!with_stack || add_stack (rows, event, format, error)) && cli_rows_end_row (rows, error);
}

static TraceryEventSet *
find_events (Cli *cli, GError **error)
{
  g_autoptr (TraceryAnalysis) analysis = NULL;

  if (!with_derived)
    return tracery_document_find_events (cli->document, cli->filter, NULL, error);
  return (analysis = cli_analyse (cli, error)) != NULL
             ? tracery_analysis_find_events (analysis, cli->filter, NULL, error)
             : NULL;
}

static gboolean
write_events (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  Cli *cli = data;
  g_autoptr (TraceryEventSet) events = find_events (cli, error);
  g_autoptr (CliRows) rows = cli_rows_new (cli->format, stream);
  guint count;

  if (events == NULL)
    return FALSE;

  add_columns (rows);
  count = MIN (g_list_model_get_n_items (G_LIST_MODEL (events)), (guint) cli->limit);
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (TraceryEvent) event = g_list_model_get_item (G_LIST_MODEL (events), i);

      if (!add_event (rows, event, cli->format, error))
        return FALSE;
      if (i % 0x10000 == 0 && (cli->output_path != NULL || !isatty (STDOUT_FILENO)))
        cli_show_progress (_ ("Writing…"), (double) i / count);
    }
  return cli_rows_finish (rows, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  return cli_open (cli, cli->arguments, error) && cli_write (cli, write_events, cli, error);
}

const CliCommand cli_events = {
  .name = "events",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("List events, track by track"),
  .examples = "  tracery-cli events --name train logs/\n"
              "  tracery-cli events --json --args --device GPU:0 --start 1.5ms --end 2ms logs/\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_FILTER | CLI_TAKES_LIMIT,
  .options = options,
  .run = run,
};
