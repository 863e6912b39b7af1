/* SPDX-License-Identifier: MIT */

/* Says where a figure rests on a guess, or covers only part of the work. */

#include "trc-summary.h"

#include "base/trc-units.h"
#include "trc-causes.h"

#include <glib/gi18n-lib.h>

/* Past this many hosts or devices, one note speaks for all. */
#define MAX_ALIKE 3

/* A smaller part of a whole is not worth a word. */
#define VISIBLE 100

typedef struct
{
  const TrcAnalysis *analysis;
  const TrcHost *host;
  const TrcHostAnalysis *own;
  const TrcStep *step;         /* the host's last, or NULL */
  const TrcActivity *activity; /* NULL for a note on the host */
} Subject;

/* Each gives a text, or NULL if it has nothing to say. */
typedef char *(*NoteFunc) (const Subject *subject);

static char *
note_ignored_markers (const Subject *subject)
{
  if (!subject->own->ignores_markers)
    return NULL;

  return g_strdup (_ (
      "The step markers issued no work, so they are not used. A marker inside a compiled function is recorded only while that is traced"));
}

static char *
note_inferred (const Subject *subject)
{
  if (subject->step == NULL || subject->step->origin != TRC_STEPS_INFERRED)
    return NULL;

  return g_strdup_printf (_ ("The steps are a guess from the runs of %s"), subject->step->name);
}

static char *
note_calls (const Subject *subject)
{
  if (subject->step == NULL || subject->step->origin != TRC_STEPS_CALLS)
    return NULL;

  return g_strdup_printf (
      _ ("No step is marked, so each %s counts as one, and lasts until the next"),
      subject->step->name);
}

static char *
note_partial (const Subject *subject)
{
  if (subject->step == NULL || !subject->step->is_partial)
    return NULL;

  return g_strdup (
      _ ("The last step lacks the wait that follows the others, so it is left out of the median"));
}

/* A marker often leaves out the loading of the batch. */
static char *
note_between (const Subject *subject)
{
  const TrcStep *first = subject->analysis->steps.data;
  g_autofree char *share = NULL;
  g_autofree char *time = NULL;
  TrcEventRef doing = { 0 };
  gint64 between_ps = 0;
  gint64 pause_start_ps = 0;
  gint64 pause_end_ps = 0;
  gint64 reach_ps;

  if (subject->step == NULL)
    return NULL;

  first += subject->own->first_step;
  reach_ps = first->end_ps;
  for (const TrcStep *step = first + 1; step <= subject->step; step++)
    {
      if (step->start_ps > reach_ps)
        between_ps += step->start_ps - reach_ps;
      if (step->start_ps - reach_ps > pause_end_ps - pause_start_ps)
        {
          pause_start_ps = reach_ps;
          pause_end_ps = step->start_ps;
        }

      reach_ps = MAX (reach_ps, step->end_ps);
    }

  if (subject->step->origin == TRC_STEPS_STORED || between_ps <= (reach_ps - first->start_ps) / 10)
    return NULL;

  time = trc_format_duration (between_ps);
  share = trc_format_share ((double) between_ps / (double) (reach_ps - first->start_ps));
  trc_host_find_doing (subject->analysis, subject->host, pause_start_ps, pause_end_ps, &doing,
                       NULL);
  if (doing.track == NULL)
    /* Translators: a duration and a percentage */
    return g_strdup_printf (
        _ ("%s of the loop (%s) lies between the steps, and counts in none of them"), time, share);

  /* Translators: a duration, a percentage and the name of an event */
  return g_strdup_printf (
      _ ("%s of the loop (%s) lies between the steps, and counts in none of them. In the longest pause the host was in %s"),
      time, share, trc_event_kind (doing.track, doing.index)->name);
}

static gboolean
is_marked (const Subject *subject)
{
  if (subject->step == NULL || !subject->activity->processor->takes_part)
    return FALSE;

  return subject->step->origin == TRC_STEPS_ANNOTATED || subject->step->origin == TRC_STEPS_CALLS;
}

static char *
note_unlinked (const Subject *subject)
{
  if (!is_marked (subject) || subject->activity->has_launches)
    return NULL;
  if (subject->activity->processor->physical->is_synchronous)
    return NULL;

  return g_strdup (
      _ ("The capture does not say what launched the ops, so they are given to steps by time"));
}

static char *
note_guessed_launches (const Subject *subject)
{
  if (!is_marked (subject) || !subject->activity->has_guessed_launches)
    return NULL;

  return g_strdup (
      _ ("The capture does not say which call launched which run, so they are paired in order"));
}

static char *
note_outside (const Subject *subject)
{
  const TrcActivity *activity = subject->activity;
  gint64 busy_ps = activity->outside_ps;
  g_autofree char *time = NULL;
  g_autofree char *share = NULL;

  for (guint i = 0; i < TRC_N_OP_CLASSES; i++)
    busy_ps += activity->total.class_ps[i];
  if (activity->outside_ps <= busy_ps / VISIBLE)
    return NULL;

  time = trc_format_duration (activity->outside_ps);
  share = trc_format_share ((double) activity->outside_ps / (double) busy_ps);
  /* Translators: a duration and a percentage */
  return g_strdup_printf (_ ("%s of its work (%s) lies outside all steps"), time, share);
}

static char *
note_early_clock (const Subject *subject)
{
  g_autofree char *lead = NULL;

  if (subject->activity->lead_ps <= subject->own->median_step_ps / 1000)
    return NULL;

  lead = trc_format_duration (subject->activity->lead_ps);
  return g_strdup_printf (
      _ ("Its ops are drawn up to %s before they were launched. The figures allow for that"), lead);
}

static char *
note_apart (const Subject *subject)
{
  const TrcSplit *window = subject->activity->splits.data;
  g_autofree char *distance = NULL;
  const TrcStep *step;

  if (subject->step == NULL || subject->step->origin != TRC_STEPS_STORED ||
      subject->activity->splits.len == 0)
    return NULL;

  step = &subject->analysis->steps.data[subject->own->first_step + window->step];
  if (window->start_ps <= step->end_ps && window->end_ps >= step->start_ps)
    return NULL;

  distance = trc_format_duration (ABS (window->start_ps - step->start_ps));
  return g_strdup_printf (
      _ ("Its first step lies %s from the same step on another device. Their clocks may differ"),
      distance);
}

static gboolean
is_drawn_otherwise (const TrcTrackFacts *facts)
{
  gint64 total_ps = 0;
  gint64 error_ps = 0;

  if (facts->own_clock == NULL || facts->ops == NULL)
    return FALSE;

  for (guint32 i = 0; i < facts->own_clock->n_events; i++)
    {
      gint64 own_ps = trc_event_duration (facts->own_clock, i);
      gint64 drawn_ps = trc_event_duration (facts->track, trc_track_facts_get_recorded (facts, i));

      total_ps = trc_add (total_ps, own_ps);
      error_ps = trc_add (error_ps, ABS (own_ps - drawn_ps));
    }

  return error_ps > total_ps / VISIBLE;
}

static char *
note_device_clock (const Subject *subject)
{
  TRC_VEC_FOREACH (track, &subject->activity->processor->physical->tracks)
    if (is_drawn_otherwise (&subject->analysis->facts->tracks[(*track)->number]))
      return g_strdup (_ (
          "The figures use the device’s own clock. The timeline draws the recorder’s times, which differ"));

  return NULL;
}

static char *
note_only_copies (const Subject *subject)
{
  const TrcProcessor *processor = subject->activity->processor;

  if (processor->takes_part || !trc_device_is_accelerator (processor->device))
    return NULL;

  return g_strdup (_ ("It only copies, so it has no steps or idle time"));
}

static char *
note_host_ops (const Subject *subject)
{
  const TrcProcessor *processor = subject->activity->processor;

  if (processor->takes_part || trc_device_is_accelerator (processor->device))
    return NULL;
  if (processor->number !=
      trc_processors_first (subject->analysis->processors, processor->physical))
    return NULL;

  return g_strdup (_ (
      "Its ops are left out unless it is selected alone, because most only launch the kernels that are counted"));
}

typedef struct
{
  const char *topic;
  const char *key;
  gboolean is_of_device;
  NoteFunc func;
} Rule;

static const Rule rules[] = {
  { .topic = "steps", .key = "ignored-markers", .func = note_ignored_markers },
  { .topic = "steps", .key = "inferred-steps", .func = note_inferred },
  { .topic = "steps", .key = "call-steps", .func = note_calls },
  { .topic = "steps", .key = "partial-last-step", .func = note_partial },
  { .topic = "steps", .key = "between-steps", .func = note_between },
  { .topic = "steps", .key = "unlinked-ops", .is_of_device = TRUE, .func = note_unlinked },
  { .topic = "steps",
    .key = "guessed-launches",
    .is_of_device = TRUE,
    .func = note_guessed_launches },
  { .topic = "devices", .key = "outside-steps", .is_of_device = TRUE, .func = note_outside },
  { .topic = "devices", .key = "early-clock", .is_of_device = TRUE, .func = note_early_clock },
  { .topic = "devices", .key = "steps-apart", .is_of_device = TRUE, .func = note_apart },
  { .topic = "devices", .key = "device-clock", .is_of_device = TRUE, .func = note_device_clock },
  { .topic = "devices", .key = "only-copies", .is_of_device = TRUE, .func = note_only_copies },
  { .topic = "scopes", .key = "host-ops-left-out", .is_of_device = TRUE, .func = note_host_ops },
};

static Subject
get_subject (const TrcModel *model, const Rule *rule, gsize number)
{
  const TrcAnalysis *analysis = model->analysis;
  Subject subject = { .analysis = analysis };

  if (rule->is_of_device)
    subject.activity = &analysis->activities[number];

  subject.host = rule->is_of_device ? subject.activity->processor->device->host
                                    : model->store->hosts->pdata[number];
  subject.own = &analysis->hosts[subject.host->number];
  if (subject.own->first_step < subject.own->end_step)
    subject.step = &analysis->steps.data[subject.own->end_step - 1];

  return subject;
}

static void
add_note (TrcTable *table, const Rule *rule, const Subject *subject, const char *text)
{
  trc_table_add_text (table, rule->topic);
  trc_table_add_text (table, rule->key);
  trc_table_add_text (table, subject->host != NULL ? subject->host->name : NULL);
  trc_table_add_text (table, subject->activity != NULL ? subject->activity->processor->device->name
                                                       : NULL);
  trc_table_add_text (table, text);
}

static void
apply_rule (TrcTable *table, const TrcModel *model, const Rule *rule)
{
  gsize n_subjects =
      rule->is_of_device ? model->analysis->processors->list.len : model->store->hosts->len;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *summary = NULL;
  Subject subjects[MAX_ALIKE];

  for (gsize i = 0; i < n_subjects; i++)
    {
      Subject subject = get_subject (model, rule, i);
      char *text = rule->func (&subject);

      if (text == NULL)
        continue;

      if (texts->len < MAX_ALIKE)
        subjects[texts->len] = subject;
      g_ptr_array_add (texts, text);
    }

  if (texts->len <= MAX_ALIKE)
    {
      for (guint i = 0; i < texts->len; i++)
        add_note (table, rule, &subjects[i], texts->pdata[i]);
      return;
    }

  /* Translators: a note on one host or device, and the number of others that have one like it */
  summary = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s. Likewise for %u more",
                                          "%s. Likewise for %u more", texts->len - 1),
                             (const char *) texts->pdata[0], texts->len - 1);
  add_note (table, rule, &subjects[0], summary);
}

static void
add_advice (TrcTable *table, const TrcFacts *facts)
{
  g_autoptr (GHashTable) given = g_hash_table_new (NULL, NULL);

  TRC_VEC_FOREACH (op, &facts->ops)
    if (op->advice != NULL && g_hash_table_add (given, (gpointer) op->advice))
      add_note (table, &(Rule){ .topic = "scopes", .key = op->advice->key }, &(Subject){ 0 },
                _ (op->advice->text));
}

TrcTable *
trc_summary_list_notes (const TrcModel *model, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();

  trc_table_add_column (table, "topic", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "key", NULL, TRC_UNIT_TEXT);
  trc_summary_add_device_columns (table, model);
  trc_table_add_column (table, "text", _ ("Note"), TRC_UNIT_TEXT);

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      apply_rule (table, model, &rules[i]);
    }

  add_advice (table, model->analysis->facts);
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}
