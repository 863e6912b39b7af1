/* SPDX-License-Identifier: MIT */

#include "trc-facts.h"

#include "analysis/trc-analysis.h"
#include "base/trc-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

char *
trc_details_dup_field (const char *details, const char *key)
{
  gsize length = strlen (key);

  for (const char *field = details; *(field += strspn (field, " \n")) != '\0';
       field += strcspn (field, " \n"))
    if (strncmp (field, key, length) == 0 && field[length] == ':')
      return g_strndup (field + length + 1, strcspn (field + length + 1, " \n"));
  return NULL;
}

static void
add_fact (TrcTable *table, const char *key, const char *label, const char *value)
{
  if (value == NULL || *value == '\0')
    return;
  trc_table_add_text (table, key);
  trc_table_add_text (table, label);
  trc_table_add_text (table, value);
}

static void
add_details (TrcTable *table, const TrcArgs *args, TrcKey key)
{
  static const struct
  {
    const char *key;
    const char *label;
    gboolean is_size;
  } fields[] = {
    { "grid", N_ ("Grid") },
    { "block", N_ ("Block") },
    { "regs", N_ ("Registers per thread") },
    { "static_shared", N_ ("Static shared memory"), TRUE },
    { "dynamic_shared", N_ ("Dynamic shared memory"), TRUE },
    { "shm", N_ ("Shared memory"), TRUE },
    { "occ_pct", N_ ("Occupancy in percent") },
    { "size", N_ ("Size"), TRUE },
    { "num_bytes", N_ ("Size"), TRUE },
    { "kind_src", N_ ("Copied from") },
    { "kind_dst", N_ ("Copied to") },
  };
  g_autofree char *details = trc_args_dup_text (args, key);

  for (gsize i = 0; details != NULL && i < G_N_ELEMENTS (fields); i++)
    {
      g_autofree char *value = trc_details_dup_field (details, fields[i].key);
      g_autofree char *size = value != NULL && fields[i].is_size
                                  ? trc_format_quantity (g_ascii_strtoll (value, NULL, 10), "bytes")
                                  : NULL;

      add_fact (table, fields[i].key, _ (fields[i].label), size != NULL ? size : value);
    }
}

typedef struct
{
  const char *key;
  const char *label;
  const char *unit;
  TrcKey count, peak;
  double peak_scale;
} Rate;

static void
add_rate (TrcTable *table, const Rate *rate, const TrcArgs *args, TrcEventRef event)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T", "P" };
  gint64 duration_ps = trc_event_duration (event.track, event.index);
  g_autofree char *text = NULL;
  double count, per_second, peak;
  guint power = 0;

  if (duration_ps == 0 || !trc_arg_to_real (trc_args_find (args, rate->count), &count) ||
      !(count > 0) || !isfinite (count))
    return;

  per_second = count * 1e12 / (double) duration_ps;
  while (power + 1 < G_N_ELEMENTS (prefixes) && per_second >= pow (1000, power + 1))
    power++;
  text = g_strdup_printf ("%.2f %s%s", per_second / pow (1000, power), prefixes[power], rate->unit);

  if (trc_arg_to_real (trc_args_find (&event.track->device->args, rate->peak), &peak) && peak > 0)
    {
      g_autofree char *share = trc_format_share (per_second / (peak * rate->peak_scale));
      g_autofree char *figure = g_steal_pointer (&text);

      /* Translators: a rate and a percentage, as in "169 GFLOP/s (12.5% of the device’s peak)" */
      text = g_strdup_printf (_ ("%s (%s of the device’s peak)"), figure, share);
    }
  add_fact (table, rate->key, _ (rate->label), text);
}

static void
add_op (TrcTable *table,
        const TrcStacks *stacks,
        const TrcOp *op,
        TrcEventRef event,
        const TrcArgs *args)
{
  static const Rate rates[] = {
    { "flops_per_second", N_ ("Arithmetic, by the compiler’s estimate"), "FLOP/s", TRC_KEY_FLOPS,
      TRC_KEY_PEAK_FLOPS, 1e12 },
    { "bytes_per_second", N_ ("Memory traffic, by the compiler’s estimate"), "B/s",
      TRC_KEY_BYTES_ACCESSED, TRC_KEY_PEAK_BANDWIDTH, 1e9 },
  };
  const char *classes[] = { _ ("Compute"), _ ("Communication"), _ ("Transfer") };
  const TrcKind *kind = trc_event_kind (event.track, event.index);
  g_autofree char *occupancy = op->occupancy >= 0 ? trc_format_share (op->occupancy / 100) : NULL;

  add_fact (table, "class", _ ("Counts as"), classes[op->op_class]);
  add_fact (table, "category", _ ("Category"), trc_stacks_text (stacks, op->category));
  add_fact (table, "framework_op", _ ("Framework op"), trc_stacks_text (stacks, op->path));
  add_fact (table, "module", _ ("Module"), trc_stacks_text (stacks, op->module));
  add_fact (table, "hlo", _ ("HLO"),
            kind->long_name != NULL && strstr (kind->long_name, " = ") != NULL ? kind->long_name
                                                                               : NULL);
  add_details (table, args, TRC_KEY_KERNEL_DETAILS);
  add_details (table, args, TRC_KEY_MEMCPY_DETAILS);
  add_details (table, args, TRC_KEY_MEMSET_DETAILS);
  add_fact (table, "occupancy", _ ("Theoretical occupancy"), occupancy);
  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++)
    add_rate (table, &rates[i], args, event);
}

static gboolean
add_recorded (TrcTable *table, const TrcModel *model, TrcEventRef event, GError **error)
{
  g_autoptr (TrcStacks) stacks = trc_stacks_new ();
  g_auto (TrcResolver) resolver = { 0 };
  const TrcKind *kind = trc_event_kind (event.track, event.index);
  const TrcArgs *args;
  TrcOp op;

  trc_resolver_init (&resolver, model, stacks);
  if (!trc_resolver_describe (&resolver, event, &op, error) ||
      (args = trc_reader_read_event (&resolver.reader, event.track, event.index, error)) == NULL)
    return FALSE;

  if (!kind->bookkeeping && trc_event_is_op (event.track, trc_track_get_op_content (event.track),
                                             trc_kind_measure_node (kind) > 0, args->present))
    add_op (table, stacks, &op, event, args);
  return TRUE;
}

TrcTable *
trc_facts_list (const TrcModel *model, TrcEventRef event, GError **error)
{
  g_autoptr (TrcTable) table = trc_table_new ();

  trc_table_add_column (table, "key", NULL, TRC_UNIT_TEXT);
  trc_table_add_column (table, "label", _ ("Property"), TRC_UNIT_TEXT);
  trc_table_add_column (table, "value", _ ("Value"), TRC_UNIT_TEXT);

  if (trc_model_is_derived (model, event.track))
    {
      const TrcTrack *source = ((const TrcDerivedTrack *) event.track)->source;

      add_fact (table, "derived_from", _ ("Derived from"),
                source != NULL ? source->name : event.track->device->name);
    }
  else if (model != NULL && !add_recorded (table, model, event, error))
    return NULL;
  return trc_table_finish (g_steal_pointer (&table), NULL, error);
}
