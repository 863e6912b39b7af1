/* SPDX-License-Identifier: MIT */

/* Infers steps from the runs of programs, where nothing marks them. */

#include "trc-steps-private.h"

#include "base/trc-search.h"

#define MAX_ANCHORS 16

typedef struct
{
  const char *name;
  gint64 op_ps;
  gsize n_runs;
  gsize first_run;
  gsize last_run;
} Module;

/* The runs of one processor. */
typedef struct
{
  const TrcHostStage *host;
  const TrcActivity *activity;
  TrcIndex names; /* numbered like `modules` */
  TRC_VEC (Module) modules;
  TrcIds of_run;
  gint64 op_ps;

  TrcIds cuts;   /* the runs that start a step */
  gsize end_run; /* of the last step */
} Runs;

static void
runs_clear (Runs *self)
{
  trc_index_clear (&self->names);
  trc_vec_clear (&self->modules);
  trc_vec_clear (&self->of_run);
  trc_vec_clear (&self->cuts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Runs, runs_clear)

/* The functions without an error give FALSE when memory runs out. */
static gboolean
runs_init (Runs *self, const TrcHostStage *host, const TrcActivity *activity)
{
  self->host = host;
  self->activity = activity;
  for (gsize i = 0; i < activity->runs.len; i++)
    {
      const TrcRun *run = &activity->runs.data[i];
      guint32 number = trc_index_add (&self->names, (guintptr) run->module);
      Module *module;

      if (number == TRC_NONE || !trc_vec_push (&self->of_run, number))
        return FALSE;
      if (number == self->modules.len &&
          !trc_vec_push (&self->modules, (Module){ .name = run->module, .first_run = i }))
        return FALSE;

      module = &self->modules.data[number];
      module->op_ps = trc_add (module->op_ps, run->op_ps);
      module->n_runs++;
      module->last_run = i;
      self->op_ps = trc_add (self->op_ps, run->op_ps);
    }

  return TRUE;
}

/* How another compilation of the main module's function stands to it. */
typedef enum
{
  VARIANT_NONE,
  VARIANT_RARE,     /* for an odd batch */
  VARIANT_FREQUENT, /* runs in turn with it, or was compiled during the capture to take over */
} Variant;

static gboolean
was_compiled (const Runs *self, const Module *module)
{
  const TrcHostAnalysis *host = &self->host->stage->analysis->hosts[self->host->host->number];
  const TrcEventRef *all = host->compilations.data;
  const TrcRun *run = &self->activity->runs.data[module->first_run];
  gsize next = TRC_LOWER_BOUND (i, 0, host->compilations.len,
                                trc_event_start (all[i].track, all[i].index) < run->start_ps);

  return next > 0 && module->first_run > 0 &&
         trc_event_end (all[next - 1].track, all[next - 1].index) > run[-1].start_ps;
}

static Variant
compare_modules (const Runs *self, const Module *leader, const Module *other)
{
  guint64 (*hash) (const char *) = self->host->host->dialect->hash_program;

  if (hash (other->name) != hash (leader->name))
    return VARIANT_NONE;
  if (other == leader || other->n_runs == 1 || 2 * other->n_runs < leader->n_runs)
    return VARIANT_RARE;
  if (other->first_run < leader->last_run && other->last_run > leader->first_run)
    return VARIANT_FREQUENT;

  /* Shapes that run one after another may well be a benchmark's, and no loop. */
  return was_compiled (self, other->first_run > leader->first_run ? other : leader)
             ? VARIANT_FREQUENT
             : VARIANT_NONE;
}

/* Each run of the module or of its variants starts a step. Eager code has frequent variants too,
 * and they are no steps there, so they count only on request; else they leave no cuts. */
static gboolean
cut_at_module (Runs *self, const Module *leader, gboolean takes_frequent)
{
  g_autofree guint8 *variants = trc_new (guint8, self->modules.len);
  gint64 op_ps = 0;

  if (variants == NULL)
    return FALSE;

  for (gsize i = 0; i < self->modules.len; i++)
    {
      variants[i] = (guint8) compare_modules (self, leader, &self->modules.data[i]);
      if (variants[i] == VARIANT_FREQUENT && !takes_frequent)
        return TRUE;
      if (variants[i] != VARIANT_NONE)
        op_ps = trc_add (op_ps, self->modules.data[i].op_ps);
    }

  if (leader->n_runs < 2 || op_ps < self->op_ps / 3)
    return TRUE;

  for (guint32 i = 0; i < self->of_run.len; i++)
    if (variants[self->of_run.data[i]] != VARIANT_NONE)
      {
        if (!trc_vec_push (&self->cuts, i))
          return FALSE;

        self->end_run = i + 1;
      }

  return TRUE;
}

static gboolean
are_alike (const Runs *self, gsize first, gsize second)
{
  const guint32 *cuts = self->cuts.data;
  gsize length = cuts[first + 1] - cuts[first];

  return length == cuts[second + 1] - cuts[second] &&
         memcmp (self->of_run.data + cuts[first], self->of_run.data + cuts[second],
                 length * sizeof (guint32)) == 0;
}

/* The piece between two cuts that more than half of the pieces are like, or TRC_NONE. */
static guint32
find_cycle (const Runs *self)
{
  gsize n_pieces = self->cuts.len - 1;
  gsize n_alike = 0;
  guint32 cycle = 0;

  /* Unlike pieces cancel out, which leaves the majority if there is one. */
  for (guint32 i = 0; i < n_pieces; i++)
    {
      if (n_alike == 0)
        cycle = i;

      if (are_alike (self, cycle, i))
        n_alike++;
      else
        n_alike--;
    }

  n_alike = 0;
  for (gsize i = 0; i < n_pieces; i++)
    if (are_alike (self, cycle, i))
      n_alike++;

  if (n_alike < 2 || 2 * n_alike <= n_pieces ||
      self->cuts.data[cycle + 1] - self->cuts.data[cycle] < 2)
    return TRC_NONE;

  return cycle;
}

/* Eager code repeats a sequence of modules, of which the anchor need not be the first. */
static gboolean
cut_at_cycle (Runs *self, const Module *anchor)
{
  const guint32 *modules = self->of_run.data;
  guint32 shift = 0;
  guint32 cycle;
  guint32 length;
  guint32 first;
  guint32 end;

  if (anchor->n_runs < 3)
    return TRUE;

  for (guint32 i = 0; i < self->of_run.len; i++)
    if (&self->modules.data[modules[i]] == anchor && !trc_vec_push (&self->cuts, i))
      return FALSE;

  cycle = find_cycle (self);
  if (cycle == TRC_NONE)
    {
      self->cuts.len = 0;
      return TRUE;
    }

  first = self->cuts.data[0];
  end = self->cuts.data[cycle + 1];
  length = end - self->cuts.data[cycle];
  while (shift < MIN (first, length - 1) && modules[first - 1 - shift] == modules[end - 1 - shift])
    shift++;

  TRC_VEC_FOREACH (cut, &self->cuts)
    *cut -= shift;
  self->end_run = MIN ((gsize) trc_vec_last (&self->cuts) + length, self->of_run.len);
  return TRUE;
}

typedef struct
{
  enum
  {
    BY_MODULE,
    BY_CYCLE,
    BY_VARIANTS,
  } way;
  const char *module;
} Method;

static gboolean
cut (Runs *self, Method method)
{
  guint32 number = trc_index_find (&self->names, (guintptr) method.module);

  self->cuts.len = 0;
  if (number == TRC_NONE)
    return TRUE;
  if (method.way == BY_CYCLE)
    return cut_at_cycle (self, &self->modules.data[number]);

  return cut_at_module (self, &self->modules.data[number], method.way == BY_VARIANTS);
}

static gboolean
holds_enough (const Runs *self)
{
  const TrcRun *runs = self->activity->runs.data;
  gint64 held_ps = 0;

  if (self->cuts.len == 0)
    return FALSE;

  for (gsize i = self->cuts.data[0]; i < self->end_run; i++)
    held_ps = trc_add (held_ps, runs[i].op_ps);

  return held_ps > 0 && (double) held_ps * 3 >= (double) self->op_ps * 2;
}

/* Leaves the cuts of the first method whose steps hold most of the work, or none. */
static gboolean
choose_method (Runs *self, Method *method, GError **error)
{
  g_autofree TrcSortItem *order = trc_new (TrcSortItem, self->modules.len);
  Method methods[MAX_ANCHORS + 2];
  gsize n_methods = 0;

  if (order == NULL)
    return trc_fail_memory (error);

  for (gsize i = 0; i < self->modules.len; i++)
    order[i] = (TrcSortItem){ .key = ~(guint64) self->modules.data[i].op_ps, .value = i };
  if (!trc_sort (order, self->modules.len, NULL, error))
    return FALSE;

  methods[n_methods++] =
      (Method){ .way = BY_MODULE, .module = self->modules.data[order->value].name };
  for (gsize i = 0; i < self->modules.len && n_methods <= MAX_ANCHORS; i++)
    if (self->modules.data[order[i].value].n_runs >= 3)
      methods[n_methods++] =
          (Method){ .way = BY_CYCLE, .module = self->modules.data[order[i].value].name };
  methods[n_methods++] = (Method){ .way = BY_VARIANTS, .module = methods->module };

  for (gsize i = 0; i < n_methods; i++)
    {
      *method = methods[i];
      if (!cut (self, *method))
        return trc_fail_memory (error);
      if (holds_enough (self))
        return TRUE;
    }

  self->cuts.len = 0;
  return TRUE;
}

static gboolean
make_steps (const Runs *self, const char *name, TrcSteps *steps)
{
  const TrcRun *runs = self->activity->runs.data;

  TRC_VEC_FOREACH (cut, &self->cuts)
    {
      TrcStep step = trc_step_for_event (runs[*cut].event, TRC_STEPS_INFERRED);

      step.name = name;
      step.start_ps = runs[*cut].start_ps;
      step.end_ps = step.start_ps;
      if (!trc_vec_push (steps, step))
        return FALSE;
    }

  if (steps->len == 0)
    return TRUE;

  for (gsize i = trc_vec_last (&self->cuts); i < self->end_run; i++)
    trc_vec_last (steps).end_ps = MAX (trc_vec_last (steps).end_ps, runs[i].end_ps);

  trc_steps_number (steps);
  trc_steps_join (steps);
  return TRUE;
}

/* A device may do the same steps at other times. */
static gboolean
place_windows (TrcHostStage *host, TrcActivity *activity, Method method)
{
  trc_autovec TrcSteps own = { 0 };
  g_auto (Runs) runs = { 0 };

  if (!runs_init (&runs, host, activity) || !cut (&runs, method))
    return FALSE;
  if (runs.cuts.len != host->steps.len)
    return trc_activity_take_windows (activity, &host->steps);
  if (!make_steps (&runs, method.module, &own))
    return FALSE;

  return trc_activity_take_windows (activity, &own);
}

gboolean
trc_steps_from_runs (TrcHostStage *host, GError **error)
{
  const TrcActivity *busiest = NULL;
  g_auto (Runs) runs = { 0 };
  Method method;

  TRC_VEC_FOREACH (activity, &host->activities)
    if ((*activity)->runs.len > (busiest != NULL ? busiest->runs.len : 0))
      busiest = *activity;

  if (busiest == NULL)
    return TRUE;
  if (!runs_init (&runs, host, busiest))
    return trc_fail_memory (error);
  if (!choose_method (&runs, &method, error))
    return FALSE;
  if (runs.cuts.len == 0)
    return TRUE;
  if (!make_steps (&runs, method.module, &host->steps))
    return trc_fail_memory (error);

  TRC_VEC_FOREACH (activity, &host->activities)
    if (!place_windows (host, *activity, method))
      return trc_fail_memory (error);

  return TRUE;
}
