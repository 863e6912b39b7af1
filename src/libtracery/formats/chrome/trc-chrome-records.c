/* SPDX-License-Identifier: MIT */

/* The entries that are no events: flow points and counter samples. */

#include "trc-chrome-private.h"

#include <math.h>

/* An export names each flow's category after the kind of its link. */
static TrcLinkKind
find_link_kind (const char *category)
{
  static const TrcLinkKind kinds[] = { TRC_LINK_LAUNCH, TRC_LINK_PRODUCER,
                                       TRC_LINK_PROGRAM_LAUNCH };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (category, trc_link_kind_get_name (kinds[i])))
      return kinds[i];
  return TRC_LINK_ARROW;
}

static gboolean
is_repeated (const TrcChromeImporter *self, guint32 category)
{
  const char *const *repeated = self->host->dialect->repeated_flows;

  return repeated != NULL && g_strv_contains (repeated, trc_strings_get (self->strings, category));
}

gboolean
trc_chrome_add_flow_point (TrcChromeImporter *self,
                           const TrcChromeForm *form,
                           const TrcChromeRow *row,
                           GError **error)
{
  const TrcChromeOwner *thread = &self->threads.data[form->thread];
  TrcHost *host = self->processes.data[thread->process].host;
  guint32 track = thread->row;
  guint32 category = form->texts[TRC_TEXT_CATEGORY];
  TrcFlowPoint point = {
    .key = trc_mix (row->id + category),
    .time_ps = trc_chrome_get_time_in_range (&self->clock, row),
    .phase = TRC_FLOW_STEP,
    .binding = TRC_BINDS_ENCLOSING,
    .kind = TRC_LINK_ARROW,
  };

  /* A thread without events has nothing to link. */
  if (track == TRC_NONE || is_repeated (self, category))
    return TRUE;

  point.track = self->tracks.data[track].track;
  if (form->phase == TRC_PHASE_FLOW_START)
    point.phase = TRC_FLOW_START;
  else if (form->phase == TRC_PHASE_FLOW_FINISH)
    point.phase = TRC_FLOW_FINISH;

  /* An export writes each point right after its event, which need not be the innermost. */
  if (self->host->is_export)
    {
      point.binding = TRC_BINDS_TAG;
      point.tag = self->last_tag;
      point.kind = (guint8) find_link_kind (trc_strings_get (self->strings, category));
    }
  else if (point.phase == TRC_FLOW_FINISH && !form->binds_to_enclosing)
    point.binding = TRC_BINDS_NEXT;

  if (!trc_vec_push (&host->flow_points, point))
    return trc_fail_memory (error);
  return TRUE;
}

static const char *
intern (TrcStrings *strings, const char *text, gsize size)
{
  return trc_strings_get (strings, trc_strings_add (strings, text, size));
}

/* A series goes by the counter's name, its id if it has one, and the argument's name. In an export
 * the argument is named after the unit, if there is one. */
static void
name_series (TrcChromeImporter *self,
             const TrcChromeForm *form,
             const TrcArg *arg,
             TrcCounterSample *sample)
{
  TrcStrings *strings = self->strings;
  g_autoptr (GString) name = NULL;

  sample->series = trc_strings_get (strings, form->texts[TRC_TEXT_NAME]);
  sample->unit = self->host->is_export ? intern (strings, arg->name, arg->name_size) : "";
  if (g_str_equal (sample->unit, "value"))
    sample->unit = "";
  if (self->host->is_export)
    return;

  name = g_string_new (sample->series);
  if (form->texts[TRC_TEXT_ID] != 0)
    g_string_append_printf (name, "[%s]", trc_strings_get (strings, form->texts[TRC_TEXT_ID]));
  if (name->len > 0 && arg->name_size > 0)
    g_string_append_c (name, ' ');
  g_string_append_len (name, arg->name, arg->name_size);
  sample->series = intern (strings, name->str, name->len);
}

gboolean
trc_chrome_add_samples (TrcChromeImporter *self,
                        TrcChromeForm *form,
                        const TrcChromeRow *row,
                        GError **error)
{
  TrcCounterSample sample = { .time_ps = trc_chrome_get_time_in_range (&self->clock, row) };

  if (row->place == TRC_NO_ARGS)
    return TRUE;

  trc_args_reset (&self->args);
  if (!trc_chrome_read_args (self->tables, &self->window, row->place, &self->args, error))
    return FALSE;

  TRC_VEC_FOREACH (arg, &self->args.list)
    {
      if (!trc_arg_to_real (arg, &sample.value) || !isfinite (sample.value))
        continue;
      if (!trc_chrome_place_form (self, form, error))
        return FALSE;

      name_series (self, form, arg, &sample);
      if (!trc_vec_push (&form->device->samples, sample))
        return trc_fail_memory (error);
    }
  return TRUE;
}
