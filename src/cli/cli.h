/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib/gi18n.h>
#include <tracery.h>

enum
{
  CLI_EXIT_FAILED = 1,
  CLI_EXIT_USAGE = 2,
  CLI_EXIT_REGRESSION = 3
};

typedef enum
{
  CLI_TEXT,
  CLI_JSON,
  CLI_CSV
} CliFormat;

/* The options that a command shares with others. */
typedef enum
{
  CLI_TAKES_FORMAT = 1 << 0,
  CLI_TAKES_FILTER = 1 << 1,
} CliFlags;

/* One run of a command. A wrong use is an error in the G_OPTION_ERROR domain. */
typedef struct
{
  char **arguments;
  char *output_path;
  CliFormat format;
  TraceryFilter *filter;
  TraceryDocument *document; /* the last that was opened */
  int status;                /* when the command succeeds */
} Cli;

typedef struct
{
  const char *name;
  const char *synopsis;
  const char *summary;
  const char *examples;
  CliFlags flags;
  const GOptionEntry *options;
  gboolean (*run) (Cli *cli, GError **error);
} CliCommand;

extern const CliCommand cli_info;
extern const CliCommand cli_events;
extern const CliCommand cli_render;

#define cli_fail_usage(error, ...)                                                                 \
  (g_set_error ((error), G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), FALSE)

/* Parses what follows the command's name. */
gboolean cli_parse (Cli *cli, const CliCommand *command, char ***args, GError **error);
void cli_clear (Cli *cli);

/* Loads paths into `cli->document`, and reports its diagnostics. */
gboolean cli_open (Cli *cli, char **paths, GError **error);

/* Writes to the file of --output, or to standard output. */
gboolean cli_write (Cli *cli, TraceryWriteFunc func, gpointer data, GError **error);

/* A line on standard error. */
void cli_report (const char *prefix, const char *message);

/* A progress line on standard error, if that is a terminal. Without a label, erases it. */
void cli_show_progress (const char *label, double fraction);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cli, cli_clear)
