/* SPDX-License-Identifier: MIT */

#include "cli-table.h"

#define MAX_SHOWN_STEPS 30

typedef struct
{
  const char *key;
  const char *title;
  const char *when_empty;
  guint n_shown; /* to people */
  TraceryTable *table;
} Section;

enum
{
  STEPS,
  DEVICES,
  GAPS,
  SCOPES,
  COUNTERS,
  COMPILATIONS,
  N_SECTIONS
};

typedef struct
{
  Cli *cli;
  Section sections[N_SECTIONS];
} Summary;

static void
summary_clear (Summary *summary)
{
  for (guint i = 0; i < N_SECTIONS; i++)
    g_clear_object (&summary->sections[i].table);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Summary, summary_clear)

static gboolean
write_data (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  const Summary *summary = data;
  g_autoptr (GVariant) object = NULL;
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_VARDICT);
  g_variant_builder_add (&builder, "{sv}", "origin_ns", cli_get_origin (summary->cli->document));
  for (guint i = 0; i < N_SECTIONS; i++)
    g_variant_builder_add (&builder, "{sv}", summary->sections[i].key,
                           cli_table_to_variant (summary->sections[i].table));
  object = g_variant_ref_sink (g_variant_builder_end (&builder));
  return cli_write_object (object, summary->cli->format, stream, error);
}

static gboolean
write_section (GOutputStream *stream, const Section *section, GError **error)
{
  guint count = g_list_model_get_n_items (G_LIST_MODEL (section->table)),
        n_more = count - MIN (count, section->n_shown);

  if (!g_output_stream_printf (stream, NULL, NULL, error, "%s\n", section->title))
    return FALSE;
  if (count == 0)
    return g_output_stream_printf (stream, NULL, NULL, error, "%s\n\n", section->when_empty);

  return cli_table_write (section->table, CLI_TEXT, section->n_shown, stream, error) &&
         (n_more == 0 ||
          g_output_stream_printf (stream, NULL, NULL, error,
                                  ngettext ("and %u more\n", "and %u more\n", n_more), n_more)) &&
         g_output_stream_write_all (stream, "\n", 1, NULL, NULL, error);
}

static gboolean
write_text (GOutputStream *stream, GCancellable *cancellable, gpointer data, GError **error)
{
  Summary *summary = data;
  Section *steps = &summary->sections[STEPS];
  gint64 origin_ns = tracery_document_get_origin_ns (summary->cli->document);
  g_autoptr (GDateTime) origin =
      origin_ns > 0 ? g_date_time_new_from_unix_local (origin_ns / 1000000000) : NULL;
  g_autofree char *time = origin != NULL ? g_date_time_format (origin, "%F %T %Z") : NULL;

  if (g_list_model_get_n_items (G_LIST_MODEL (steps->table)) > steps->n_shown)
    {
      g_autoptr (TraceryTable) all = steps->table;

      steps->title = _ ("Slowest Steps");
      if ((steps->table =
               tracery_table_arrange (all, NULL, "duration_ps", TRUE, cancellable, error)) == NULL)
        return FALSE;
    }

  if (time != NULL &&
      !g_output_stream_printf (stream, NULL, NULL, error, _ ("Recorded at %s\n\n"), time))
    return FALSE;
  for (guint i = 0; i < N_SECTIONS; i++)
    if (!write_section (stream, &summary->sections[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (TraceryAnalysis) analysis = NULL;
  g_auto (Summary) summary = {
    cli,
    {
        [STEPS] = { "steps", _ ("Steps"), CLI_NO_STEPS, MAX_SHOWN_STEPS },
        [DEVICES] = { "devices", _ ("Device Time"), CLI_NO_OPS, G_MAXUINT },
        [GAPS] = { "gaps", _ ("Longest Idle Gaps"), CLI_NO_GAPS, 5 },
        [SCOPES] = { "scopes", _ ("Op Time by Scope"), CLI_NO_OPS, 10 },
        [COUNTERS] = { "counters", _ ("Memory and Counters"),
                       _ ("None were recorded. Allocators report only on GPUs and TPUs, at a host tracer level of 2 or more"),
                       G_MAXUINT },
        [COMPILATIONS] = { "compilations", _ ("Compilations"),
                           _ ("None happened during the capture"), 5 },
    }
  };
  Section *sections = summary.sections;

  return cli_open (cli, cli->arguments, error) && (analysis = cli_analyse (cli, error)) != NULL &&
         (sections[STEPS].table = tracery_analysis_list_steps (analysis, NULL, error)) != NULL &&
         (sections[DEVICES].table = tracery_analysis_list_devices (analysis, NULL, error)) !=
             NULL &&
         (sections[GAPS].table = tracery_analysis_list_gaps (analysis, NULL, error)) != NULL &&
         (sections[SCOPES].table = tracery_document_compute_totals (
              cli->document, TRACERY_GROUPING_SCOPE, NULL, NULL, error)) != NULL &&
         (sections[COUNTERS].table = tracery_analysis_list_counters (analysis, NULL, error)) !=
             NULL &&
         (sections[COMPILATIONS].table =
              tracery_analysis_list_compilations (analysis, NULL, error)) != NULL &&
         cli_write (cli, cli->format == CLI_TEXT ? write_text : write_data, &summary, error);
}

const CliCommand cli_summary = {
  .name = "summary",
  .synopsis = N_ ("PATH…"),
  .summary = N_ ("Explain a capture: steps, device time, idle gaps and memory"),
  .examples = "  tracery-cli summary logs/\n"
              "  tracery-cli summary --json logs/ | jq '.devices[0].idle_ps'\n",
  .flags = CLI_TAKES_FORMAT,
  .run = run,
};
