/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

#include <unistd.h>

#define BATCH_SIZE 1024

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
add_columns (CliRows *rows, TraceryTable *table)
{
  cli_table_add_columns (rows, table);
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

/* What the options add to the table. */
static gboolean
add_details (CliRows *rows,
             TraceryEventSet *events,
             guint position,
             CliFormat format,
             GError **error)
{
  g_autoptr (TraceryEvent) event = NULL;
  g_autoptr (GVariant) args = NULL;

  if (!with_derived && !with_args && !with_stack)
    return TRUE;

  event = g_list_model_get_item (G_LIST_MODEL (events), position);
  if (with_derived)
    add_flag (rows, tracery_event_get_derived (event), "");
  if (with_args)
    {
      args = tracery_event_get_args (event, error);
      if (args == NULL)
        return FALSE;
      cli_rows_value (rows, args, NULL);
    }
  if (with_stack)
    return add_stack (rows, event, format, error);
  return TRUE;
}

/* Neighbouring events can be picoseconds apart, so people see every digit of a time. */
static void
add_cells (CliRows *rows, TraceryTable *table, TraceryRow *row, CliFormat format)
{
  guint n_columns = tracery_table_get_n_columns (table);

  for (guint i = 0; i < n_columns; i++)
    {
      g_autofree char *time = NULL;

      if (format != CLI_TEXT || g_strcmp0 (tracery_table_get_column_unit (table, i), "time") != 0)
        {
          cli_table_add_cell (rows, table, row, i, format);
          continue;
        }
      time = tracery_format_time (
          tracery_row_get_integer (row, tracery_table_get_column_key (table, i)));
      cli_rows_text (rows, time);
    }
}

typedef struct
{
  Cli *cli;
  TraceryEventSet *events;
} Listing;

static gboolean
add_batch (CliRows *rows, const Listing *listing, guint first, guint count, GError **error)
{
  g_autoptr (TraceryTable) table =
      tracery_event_set_list_events (listing->events, first, count, NULL, error);

  if (table == NULL)
    return FALSE;
  if (first == 0)
    add_columns (rows, table);

  for (guint i = 0; i < count; i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (G_LIST_MODEL (table), i);

      add_cells (rows, table, row, listing->cli->format);
      if (!add_details (rows, listing->events, first + i, listing->cli->format, error))
        return FALSE;
      if (!cli_rows_end_row (rows, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_events (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  const Listing *listing = data;
  const Cli *cli = listing->cli;
  g_autoptr (CliRows) rows = cli_rows_new (cli->format, stream);
  guint count = MIN (g_list_model_get_n_items (G_LIST_MODEL (listing->events)), (guint) cli->limit);
  gboolean shows_progress = cli->output_path != NULL || !isatty (STDOUT_FILENO);

  /* Even no events make a batch, which gives the columns. */
  for (guint first = 0; first == 0 || first < count; first += BATCH_SIZE)
    {
      if (!add_batch (rows, listing, first, MIN (BATCH_SIZE, count - first), error))
        return FALSE;
      if (shows_progress && first % (64 * BATCH_SIZE) == 0)
        cli_show_progress (_ ("Writing…"), (double) first / MAX (count, 1));
    }
  return cli_rows_finish (rows, error);
}

static TraceryEventSet *
find_events (Cli *cli, GError **error)
{
  g_autoptr (TraceryAnalysis) analysis = NULL;

  if (!with_derived)
    return tracery_document_find_events (cli->document, cli->filter, NULL, error);

  analysis = cli_analyse (cli, error);
  if (analysis == NULL)
    return NULL;
  return tracery_analysis_find_events (analysis, cli->filter, NULL, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (TraceryEventSet) events = NULL;

  if (!cli_open (cli, cli->arguments, error))
    return FALSE;

  events = find_events (cli, error);
  if (events == NULL)
    return FALSE;
  return cli_write (cli, write_events, &(Listing){ .cli = cli, .events = events }, error);
}

const CliCommand cli_events = {
  .name = "events",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("List events, track by track"),
  .examples = "  tracery-cli events --name train logs/\n"
              "  tracery-cli events --json --args --device GPU:0 --start 1.5ms --end 2ms logs/\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_FILTER | CLI_TAKES_LIMIT | CLI_TAKES_STEPS,
  .options = options,
  .run = run,
};
