/* SPDX-License-Identifier: MIT */

#include "trc-op-census.h"

#include "base/trc-sort.h"

void
trc_op_census_init (TrcOpCensus *census)
{
  *census = (TrcOpCensus){ 0 };
  g_mutex_init (&census->lock);
}

void
trc_op_census_clear (TrcOpCensus *census)
{
  trc_index_clear (&census->identities);
  trc_vec_clear (&census->examples);
  g_mutex_clear (&census->lock);
}

void
trc_op_memo_clear (TrcOpMemo *memo)
{
  trc_index_clear (&memo->identities);
  trc_vec_clear (&memo->ops);
}

static guint64
get_kind_key (TrcEventRef event)
{
  return trc_pair (event.track->device->number, trc_event_kind_id (event.track, event.index));
}

/* The earliest event is the example, whichever thread comes first. */
static guint32
enrol (TrcOpCensus *census, guint64 identity, TrcEventRef event)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&census->lock);
  guint32 number = trc_index_add (&census->identities, identity);

  if (number == TRC_NONE)
    return 0;
  if (number >= census->examples.len && !trc_vec_push (&census->examples, event))
    return 0;
  if (number >= census->examples.len)
    return 0;

  if (trc_event_id (event) < trc_event_id (census->examples.data[number]))
    census->examples.data[number] = event;
  return number + 1;
}

guint32
trc_op_census_count (TrcOpCensus *census,
                     TrcOpMemo *memo,
                     TrcEventRef event,
                     guint64 identity,
                     guint32 *kind_op)
{
  guint32 number;
  guint32 op;

  if (identity == 0)
    {
      op = __atomic_load_n (kind_op, __ATOMIC_RELAXED);
      if (op != 0)
        return op;

      op = enrol (census, get_kind_key (event), event);
      __atomic_store_n (kind_op, op, __ATOMIC_RELAXED);
      return op;
    }

  identity += trc_mix (get_kind_key (event));
  number = trc_index_find (&memo->identities, identity);
  if (number != TRC_NONE)
    return memo->ops.data[number];

  op = enrol (census, identity, event);
  if (op == 0 || !trc_vec_push (&memo->ops, op))
    return 0;
  if (trc_index_add (&memo->identities, identity) == TRC_NONE)
    return 0;

  return op;
}

/* By device and kind, which is the order of the name tables in the file, and then by event. */
static gboolean
order_examples (const TrcOpCensus *census,
                TrcSortItem *order,
                GCancellable *cancellable,
                GError **error)
{
  gsize count = census->examples.len;

  for (gsize i = 0; i < count; i++)
    order[i] = (TrcSortItem){ .key = trc_event_id (census->examples.data[i]), .value = i };
  if (!trc_sort (order, count, cancellable, error))
    return FALSE;

  for (gsize i = 0; i < count; i++)
    order[i].key = get_kind_key (census->examples.data[order[i].value]);
  return trc_sort (order, count, cancellable, error);
}

gboolean
trc_op_census_describe (const TrcOpCensus *census,
                        TrcFacts *facts,
                        const TrcStore *debug,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autofree TrcSortItem *order = trc_new (TrcSortItem, census->examples.len);
  g_auto (TrcResolver) resolver = { 0 };

  if (order == NULL || !trc_vec_extend (&facts->ops, census->examples.len + 1))
    return trc_fail_memory (error);
  if (!order_examples (census, order, cancellable, error))
    return FALSE;

  trc_resolver_init (&resolver, facts->store, debug, facts->stacks);
  for (gsize i = 0; i < census->examples.len; i++)
    {
      gsize number = order[i].value;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (!trc_resolver_describe (&resolver, census->examples.data[number],
                                  &facts->ops.data[number + 1], error))
        return FALSE;
    }

  return TRUE;
}
