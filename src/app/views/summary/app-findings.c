/* SPDX-License-Identifier: MIT */

#include "app-findings.h"

#include <base/trc-escape.h>
#include <glib/gi18n.h>

#include "core/app-compat.h"

#define MAX_NAME 80
#define MAX_LISTED 8
#define NOTABLE_PERCENT 10

static AdwActionRow *
add_row (GtkListBox *list, const char *title, const char *subtitle)
{
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle_markup = g_markup_escape_text (subtitle, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle",
                                    subtitle_markup, "title-lines", 2, "subtitle-lines", 4, NULL);

  gtk_list_box_append (list, GTK_WIDGET (row));
  return row;
}

typedef struct
{
  GtkListBox *list;
  AppSummary *summary;
  AppSession *session;
  GPtrArray *texts;
} Writer;

static void
on_activated (AdwActionRow *row, AppSession *session)
{
  app_summary_reveal (session, g_object_get_data (G_OBJECT (row), "evidence"));
}

static void
add_finding (Writer *writer, TraceryRow *evidence, const char *title, const char *subtitle)
{
  AdwActionRow *row = add_row (writer->list, title, subtitle);

  if (evidence == NULL)
    return;
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                                                NULL));
  g_object_set_data_full (G_OBJECT (row), "evidence", g_object_ref (evidence), g_object_unref);
  g_signal_connect_object (row, "activated", G_CALLBACK (on_activated), writer->session,
                           G_CONNECT_DEFAULT);
}

/* These give texts that live as long as the writer. */
static const char *
keep (Writer *writer, char *text)
{
  g_ptr_array_add (writer->texts, text);
  return text;
}

#define SAY(...) keep (writer, g_strdup_printf (__VA_ARGS__))

static const char *
cell (Writer *writer, TraceryRow *row, const char *key)
{
  return keep (writer, trc_dup_printable (keep (writer, tracery_row_format (row, key)), MAX_NAME));
}

static const char *
duration (Writer *writer, gint64 duration_ps)
{
  return keep (writer, tracery_format_value (duration_ps, "picoseconds"));
}

static gint64
sum (TraceryTable *table, const char *key)
{
  double total = 0;

  for (guint i = 0; i < app_count_rows (table); i++)
    {
      g_autoptr (TraceryRow) row = app_dup_row (table, i);

      total += (double) tracery_row_get_integer (row, key);
    }
  return (gint64) MIN (total, 9e18);
}

static void
write_steps (Writer *writer)
{
  AppSummary *summary = writer->summary;
  guint slowest = app_summary_get_slowest_step (summary);
  g_autoptr (TraceryRow) step = app_dup_row (summary->steps, slowest != G_MAXUINT ? slowest : 0);
  guint count = app_count_rows (summary->steps);

  if (step == NULL)
    add_finding (
        writer, NULL, _ ("No steps are marked"),
        _ ("Wrap each step in jax.profiler.StepTraceAnnotation or tf.profiler.experimental.Trace to compare them"));
  else if (slowest == G_MAXUINT)
    add_finding (writer, step,
                 SAY (_ ("The median step takes %s"), cell (writer, step, "median_ps")),
                 count < 3 ? _ ("Record three steps or more to find slow ones")
                           : _ ("No step is much slower than the others"));
  else
    add_finding (writer, step,
                 SAY (_ ("Step %s is slow: %s, against a median of %s"),
                      cell (writer, step, "number"), cell (writer, step, "duration_ps"),
                      cell (writer, step, "median_ps")),
                 tracery_row_get_string (step, "cause") != NULL
                     ? SAY (_ ("%s grew most, by %s"), cell (writer, step, "cause"),
                            cell (writer, step, "cause_ps"))
                     : _ ("No recorded event grew with it"));
}

static void
write_idle (Writer *writer)
{
  g_autoptr (TraceryRow) gap = app_dup_row (writer->summary->gaps, 0);
  guint count = app_count_rows (writer->summary->devices);
  double percent = 100.0 * (double) sum (writer->summary->devices, "idle_ps") /
                   (double) MAX (sum (writer->summary->devices, "duration_ps"), 1);
  const char *detail = _ ("There is no gap between ops");

  if (count == 0)
    {
      add_finding (
          writer, NULL, _ ("No ops were recorded"),
          _ ("Record with device tracing on, and a host tracer level of 2 or more, to see how devices spend their time"));
      return;
    }
  if (gap != NULL && tracery_row_get_string (gap, "name") != NULL)
    detail = SAY (_ ("The longest gap is %s, while the host was in %s"),
                  cell (writer, gap, "duration_ps"), cell (writer, gap, "name"));
  else if (gap != NULL)
    detail = SAY (
        _ ("The longest gap is %s. The host recorded nothing meanwhile; the Python tracer would show what it did"),
        cell (writer, gap, "duration_ps"));
  add_finding (writer, gap,
               SAY (count > 1 ? _ ("The devices are idle %.0f%% of the time")
                              : _ ("The device is idle %.0f%% of the time"),
                    percent),
               detail);
}

static void
write_communication (Writer *writer)
{
  gint64 exposed_ps = sum (writer->summary->devices, "communication_ps"),
         hidden_ps = sum (writer->summary->devices, "hidden_communication_ps");
  if (exposed_ps == 0 && hidden_ps == 0)
    return;

  add_finding (writer, writer->summary->most_communication,
               SAY (_ ("%.0f%% of communication is hidden behind compute"),
                    100.0 * (double) hidden_ps / ((double) hidden_ps + (double) exposed_ps)),
               exposed_ps > 0 ? SAY (_ ("The rest holds the devices up for %s in all"),
                                     duration (writer, exposed_ps))
                              : _ ("It never holds a device up"));
}

static void
write_transfers (Writer *writer)
{
  double percent = 100.0 * (double) sum (writer->summary->devices, "transfer_ps") /
                   (double) MAX (sum (writer->summary->devices, "duration_ps"), 1);

  if (percent >= NOTABLE_PERCENT)
    add_finding (writer, writer->summary->most_transfers,
                 SAY (_ ("Transfers take %.0f%% of device time"), percent),
                 _ ("No compute runs beside them"));
}

static void
write_straggler (Writer *writer)
{
  g_autoptr (TraceryRow) device = app_dup_flagged_row (writer->summary->devices, "straggler");

  if (device != NULL)
    add_finding (writer, device,
                 SAY (_ ("%s on %s is the straggler"), cell (writer, device, "device"),
                      cell (writer, device, "host")),
                 SAY (_ ("Its compute and transfers take %s longer than the median device’s"),
                      cell (writer, device, "lag")));
}

static void
write_memory (Writer *writer)
{
  g_autoptr (TraceryRow) counter = app_dup_largest_row (writer->summary->counters, "peak");

  if (counter != NULL)
    add_finding (writer, counter, SAY (_ ("Memory peaks at %s"), cell (writer, counter, "peak")),
                 SAY (_ ("In allocator %s, at %s. Click its track to list the live allocations"),
                      cell (writer, counter, "name"), cell (writer, counter, "peak_ps")));
  else
    add_finding (
        writer, NULL, _ ("Memory use was not recorded"),
        _ ("Allocators report only on GPUs and TPUs, at a host tracer level of 2 or more. jax.profiler.save_device_memory_profile works anywhere"));
}

static void
write_compilations (Writer *writer)
{
  g_autoptr (TraceryRow) longest = app_dup_row (writer->summary->compilations, 0);
  guint count = app_count_rows (writer->summary->compilations);

  if (longest != NULL)
    add_finding (writer, longest,
                 SAY (ngettext ("%u compilation happened during the capture",
                                "%u compilations happened during the capture", count),
                      count),
                 SAY (_ ("Compiling took %s in all"),
                      duration (writer, sum (writer->summary->compilations, "duration_ps"))));
}

void
app_findings_fill (GtkListBox *list, AppSummary *summary, AppSession *session)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  Writer writer = { list, summary, session, texts };

  app_list_box_clear (list);
  write_steps (&writer);
  write_idle (&writer);
  write_communication (&writer);
  write_transfers (&writer);
  write_straggler (&writer);
  write_memory (&writer);
  write_compilations (&writer);
}

static void
add_unique (GPtrArray *items, const char *item)
{
  if (items->len <= MAX_LISTED &&
      !g_ptr_array_find_with_equal_func (items, item, g_str_equal, NULL))
    g_ptr_array_add (items, trc_dup_printable (items->len < MAX_LISTED ? item : "…", MAX_NAME));
}

static void
add_items (GtkListBox *list, const char *title, GPtrArray *items)
{
  g_autofree char *joined = NULL;

  g_ptr_array_add (items, NULL);
  joined = g_strjoinv (", ", (char **) items->pdata);
  add_row (list, title, *joined != '\0' ? joined : _ ("Not recorded"));
}

static void
describe_device (TraceryDevice *device, GPtrArray *devices, GPtrArray *versions)
{
  g_autoptr (GVariant) args = tracery_device_dup_args (device);
  g_autofree char *label = NULL;
  const char *key, *model = NULL;
  GVariantIter iter;
  GVariant *value;

  for (g_variant_iter_init (&iter, args); g_variant_iter_loop (&iter, "{&sv}", &key, &value);)
    {
      const char *text = g_variant_is_of_type (value, G_VARIANT_TYPE_STRING)
                             ? g_variant_get_string (value, NULL)
                             : NULL;
      g_autofree char *version =
          text != NULL && g_str_has_suffix (key, "_version")
              ? g_strdup_printf ("%.*s %s", (int) (strlen (key) - strlen ("_version")), key, text)
              : NULL;

      if (version != NULL)
        add_unique (versions, version);
    }
  if (!g_variant_lookup (args, "device_type_string", "&s", &model) &&
      !g_variant_lookup (args, "gpu_device_name", "&s", &model))
    g_variant_lookup (args, "device_vendor", "&s", &model);
  if (tracery_device_get_n_events (device) > 0)
    add_unique (devices,
                label = model != NULL
                            ? g_strdup_printf ("%s (%s)", tracery_device_get_name (device), model)
                            : g_strdup (tracery_device_get_name (device)));
}

void
app_findings_fill_capture (GtkListBox *list, TraceryDocument *document)
{
  g_autoptr (GPtrArray) hosts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) devices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) versions = g_ptr_array_new_with_free_func (g_free);
  gint64 origin_ns = tracery_document_get_origin_ns (document);
  g_autoptr (GDateTime) origin =
      origin_ns > 0 ? g_date_time_new_from_unix_local (origin_ns / 1000000000) : NULL;
  g_autofree char *time = origin != NULL ? g_date_time_format (origin, "%F %T %Z") : NULL;
  GListModel *all = tracery_document_get_devices (document);
  gboolean several_hosts;

  for (guint i = 0; i < g_list_model_get_n_items (all); i++)
    {
      g_autoptr (TraceryDevice) device = g_list_model_get_item (all, i);

      add_unique (hosts, tracery_device_get_host (device));
      describe_device (device, devices, versions);
    }
  several_hosts = hosts->len > 1;

  app_list_box_clear (list);
  add_row (list, _ ("Recorded"), time != NULL ? time : _ ("The file has no wall-clock time"));
  add_items (list, _ ("Hosts"), hosts);
  add_items (list, _ ("Devices"), devices);
  add_items (list, _ ("Versions"), versions);
  if (several_hosts)
    {
      AdwActionRow *row = add_row (
          list, _ ("Hosts are lined up by wall clock alone"),
          _ ("Clocks can differ by milliseconds. Set an offset where a collective shows that they do"));

      adw_action_row_add_suffix (
          row, g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Offsets…"), "use-underline", TRUE,
                             "valign", GTK_ALIGN_CENTER, "action-name", "win.align-hosts", NULL));
    }
}
