/* SPDX-License-Identifier: MIT */

#include "trc-launches.h"

#include "base/trc-search.h"
#include "store/trc-lanes.h"
#include "trc-handovers.h"

typedef TRC_VEC (TrcProgramCall) Calls;

struct _TrcLaunches
{
  const TrcFacts *facts;
  const TrcHost *host;
  GCancellable *cancellable;
  TrcOnce indexes[TRC_N_LINK_KINDS];
  TrcOnce calls;
  TrcOnce roots;
  TrcOnce handovers;
};

TrcLaunches *
trc_launches_new (const TrcFacts *facts, const TrcHost *host, GCancellable *cancellable)
{
  TrcLaunches *launches = g_new0 (TrcLaunches, 1);

  launches->facts = facts;
  launches->host = host;
  launches->cancellable = cancellable;
  return launches;
}

static void
free_calls (Calls *calls)
{
  trc_vec_clear (calls);
  g_free (calls);
}

void
trc_launches_free (TrcLaunches *launches)
{
  for (guint i = 0; i < TRC_N_LINK_KINDS; i++)
    g_clear_pointer (&launches->indexes[i].value, trc_link_index_free);

  g_clear_pointer (&launches->calls.value, free_calls);
  g_clear_pointer (&launches->roots.value, trc_roots_free);
  g_clear_pointer (&launches->handovers.value, trc_handovers_free);
  g_free (launches);
}

/* Looking first spares the hot paths a look at the cancellable. */
static inline gpointer
get_part (TrcLaunches *launches, TrcOnce *part, TrcMakeFunc make, gpointer data, GError **error)
{
  gpointer value = trc_once_peek (part);

  return value != NULL ? value : trc_once_get (part, make, data, launches->cancellable, error);
}

static gpointer
make_index (gpointer choice, GCancellable *cancellable, GError **error)
{
  return trc_link_index_new (choice, cancellable, error);
}

const TrcLinkIndex *
trc_launches_get_index (TrcLaunches *launches, TrcLinkKind kind, GError **error)
{
  TrcLinkChoice choice = {
    .facts = launches->facts,
    .host = launches->host,
    .kind = kind,
    .sides = TRC_LINK_LEAVES,
  };

  return get_part (launches, &launches->indexes[kind], make_index, &choice, error);
}

/* A call that names no program is for that of the user's call around it. */
static guint64
find_program (const TrcDialect *dialect, TrcEventRef event)
{
  guint64 program = dialect->hash_program (trc_event_kind (event.track, event.index)->name);
  guint32 index = event.index;

  while (program == 0)
    {
      index = trc_lanes_find_parent (event.track, index);
      if (index == TRC_NONE)
        break;

      if (trc_event_kind (event.track, index)->roles & TRC_KIND_CALL)
        program = dialect->hash_program (trc_event_kind (event.track, index)->name);
    }

  return program;
}

static int
compare_calls (const void *a, const void *b)
{
  const TrcProgramCall *first = a;
  const TrcProgramCall *second = b;

  if (first->program != second->program)
    return TRC_COMPARE (first->program, second->program);
  if (first->start_ps != second->start_ps)
    return TRC_COMPARE (first->start_ps, second->start_ps);

  return TRC_COMPARE (trc_event_id (first->event), trc_event_id (second->event));
}

static gpointer
make_calls (gpointer data, GCancellable *cancellable, GError **error)
{
  const TrcLaunches *launches = data;
  Calls *calls = g_new0 (Calls, 1);

  TRC_VEC_FOREACH (track, &launches->facts->hosts[launches->host->number].tracks)
    TRC_VEC_FOREACH (index, &(*track)->program_calls)
      {
        TrcEventRef event = { .track = (*track)->track, .index = *index };
        TrcProgramCall call = {
          .program = find_program (launches->host->dialect, event),
          .start_ps = trc_event_start (event.track, event.index),
          .event = event,
        };

        if (!trc_vec_push (calls, call))
          {
            trc_set_memory_error (error);
            free_calls (calls);
            return NULL;
          }
      }

  trc_vec_sort (calls, compare_calls);
  return calls;
}

gboolean
trc_launches_find_calls (TrcLaunches *launches,
                         guint64 program,
                         TrcProgramCalls *calls,
                         GError **error)
{
  const Calls *all = get_part (launches, &launches->calls, make_calls, launches, error);
  gsize first;
  gsize end;

  if (all == NULL)
    return FALSE;

  first = TRC_LOWER_BOUND (i, 0, all->len, all->data[i].program < program);
  end = TRC_LOWER_BOUND (i, first, all->len, all->data[i].program <= program);
  *calls = (TrcProgramCalls){ .data = first < end ? all->data + first : NULL, .len = end - first };
  return TRUE;
}

static gpointer
make_roots (gpointer data, GCancellable *cancellable, GError **error)
{
  const TrcLaunches *launches = data;

  return trc_roots_new (&launches->facts->hosts[launches->host->number], error);
}

static gpointer
make_handovers (gpointer data, GCancellable *cancellable, GError **error)
{
  const TrcLaunches *launches = data;

  return trc_handovers_new (launches->facts, launches->host, trc_once_peek (&launches->roots),
                            cancellable, error);
}

gboolean
trc_launches_find_issue (TrcLaunches *launches,
                         TrcIssueMemo *memo,
                         TrcEventRef *event,
                         GError **error)
{
  const TrcHandovers *handovers;
  const TrcRoots *roots;
  TrcEventRef root;

  if (event->track == memo->track &&
      trc_event_start (event->track, event->index) >= memo->start_ps &&
      trc_event_end (event->track, event->index) <= memo->end_ps)
    return TRUE;

  roots = get_part (launches, &launches->roots, make_roots, launches, error);
  if (roots == NULL)
    return FALSE;

  root = trc_roots_find (roots, *event);
  if (root.track != NULL)
    {
      memo->track = root.track;
      memo->start_ps = trc_event_start (root.track, root.index);
      memo->end_ps = trc_event_end (root.track, root.index);
      return TRUE;
    }

  if (launches->facts->tracks[event->track->number].consumers.len == 0)
    return TRUE;

  handovers = get_part (launches, &launches->handovers, make_handovers, launches, error);
  if (handovers == NULL)
    return FALSE;

  *event = trc_handovers_follow (handovers, *event);
  return TRUE;
}
