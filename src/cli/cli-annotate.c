/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

typedef struct
{
  Cli *cli;
  TracerySource *source;
  GHashTable *costs; /* from a line's number to its row */
  const char *unit;
} Listing;

/* How many parts two paths share at their ends. */
static guint
count_shared_parts (const char *a, const char *b)
{
  g_auto (GStrv) first = g_strsplit_set (a, "/\\", -1);
  g_auto (GStrv) second = g_strsplit_set (b, "/\\", -1);
  guint i = g_strv_length (first), j = g_strv_length (second), count = 0;

  while (i-- > 0 && j-- > 0 && g_str_equal (first[i], second[j]))
    count++;
  return count;
}

/* Among equally good paths, that of the costliest line comes first and wins. */
static char *
dup_recorded_path (GListModel *lines, const char *wanted)
{
  char *best = NULL;
  guint best_count = 0;

  for (guint i = 0; i < g_list_model_get_n_items (lines); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (lines, i);
      const char *path = tracery_row_get_string (row, "file");
      guint count = path != NULL ? count_shared_parts (path, wanted) : 0;

      if (count > best_count)
        {
          g_free (best);
          best = g_strdup (path);
          best_count = count;
        }
    }
  return best;
}

static void
add_cost (CliRows *rows, const Listing *listing, TraceryRow *row, const char *key)
{
  if (row == NULL && listing->cli->format == CLI_TEXT)
    cli_rows_text (rows, "");
  else
    cli_rows_integer (rows, row != NULL ? tracery_row_get_integer (row, key) : 0, listing->unit);
}

static char *
dup_shown_line (const Listing *listing, guint line)
{
  g_autofree char *text = tracery_source_dup_line (listing->source, line);
  GString *shown = g_string_new (text);

  if (listing->cli->format == CLI_TEXT)
    g_string_replace (shown, "\t", "    ", 0);
  return g_string_free (shown, FALSE);
}

static gboolean
write_listing (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  const Listing *listing = data;
  g_autoptr (CliRows) rows = cli_rows_new (listing->cli->format, stream);
  gboolean is_time = g_str_equal (listing->unit, "picoseconds");

  cli_rows_add_column (rows, is_time ? "total_ps" : "total", _ ("Total"), CLI_COLUMN_NUMBER);
  cli_rows_add_column (rows, is_time ? "self_ps" : "self", C_ ("cost", "Self"), CLI_COLUMN_NUMBER);
  cli_rows_add_column (rows, "unit", NULL, CLI_COLUMN_DATA);
  cli_rows_add_column (rows, "line", _ ("Line"), CLI_COLUMN_NUMBER);
  cli_rows_add_column (rows, "text", tracery_source_get_recorded_path (listing->source),
                       CLI_COLUMN_TEXT);

  for (guint line = 1; line <= tracery_source_get_n_lines (listing->source); line++)
    {
      TraceryRow *row = g_hash_table_lookup (listing->costs, GUINT_TO_POINTER (line));
      g_autofree char *text = dup_shown_line (listing, line);

      add_cost (rows, listing, row, "total");
      add_cost (rows, listing, row, "self");
      cli_rows_text (rows, listing->unit);
      cli_rows_integer (rows, line, NULL);
      cli_rows_text (rows, text);
      if (!cli_rows_end_row (rows, error))
        return FALSE;
    }
  return cli_rows_finish (rows, error);
}

static gboolean
annotate (Cli *cli, const char *wanted, GListModel *lines, const char *unit, GError **error)
{
  gboolean is_here = g_file_test (wanted, G_FILE_TEST_IS_REGULAR);
  g_autofree char *path = is_here ? g_canonicalize_filename (wanted, NULL) : g_strdup (wanted);
  g_autofree char *recorded = dup_recorded_path (lines, path);
  g_autoptr (TracerySourceFinder) finder = cli_make_source_finder (cli);
  g_autoptr (GHashTable) costs = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  g_autoptr (TracerySource) source = NULL;
  gboolean is_too_short = FALSE;

  if (recorded == NULL)
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("%s: no cost is recorded in a file of that name. “top --by line” lists the files"),
          wanted);
      return FALSE;
    }
  if (is_here)
    tracery_source_finder_add_mapping (finder, recorded, path);
  if ((source = tracery_source_finder_find (finder, recorded, NULL, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < g_list_model_get_n_items (lines); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (lines, i);
      guint line = (guint) tracery_row_get_integer (row, "line");

      if (g_strcmp0 (tracery_row_get_string (row, "file"), recorded) != 0)
        continue;
      is_too_short |= line > tracery_source_get_n_lines (source);
      g_hash_table_insert (costs, GUINT_TO_POINTER (line), g_steal_pointer (&row));
    }
  if (is_too_short)
    cli_report (_ ("warning: "),
                _ ("This is not the file that was recorded: some costs lie past its end"));
  return cli_write (cli, write_listing, &(Listing){ cli, source, costs, unit }, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  const char *wanted =
      cli_get_operand (cli, _ ("Name a source file, and then a capture or profile"), error);
  g_autoptr (TraceryCallTree) tree = NULL;
  g_autoptr (TraceryTable) lines = NULL;

  cli->grouping = TRACERY_GROUPING_LINE;
  return wanted != NULL && cli_open (cli, cli->arguments + 1, error) &&
         (tree = cli_compute_call_tree (cli, cli->document, error)) != NULL &&
         (lines = tracery_call_tree_list_lines (tree, NULL, error)) != NULL &&
         annotate (cli, wanted, G_LIST_MODEL (lines), tracery_call_tree_get_unit (tree), error);
}

const CliCommand cli_annotate = {
  .name = "annotate",
  .synopsis = N_ ("FILE PATH…"),
  .summary = N_ ("Print a source file with the cost of each line"),
  .examples = "  tracery-cli annotate src/model.py logs/\n"
              "  tracery-cli annotate --source-dir ~/shop main.go cpu.pprof\n",
  .flags = CLI_TAKES_FORMAT | CLI_TAKES_FILTER | CLI_TAKES_SAMPLES | CLI_TAKES_SOURCES,
  .run = run,
};
