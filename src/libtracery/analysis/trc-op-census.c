/* SPDX-License-Identifier: MIT */

#include "trc-op-census.h"

#include "base/trc-sort.h"
#include "trc-join.h"

#define BIT(key) TRC_KEY_BIT (TRC_KEY_##key)
/* Events of one kind are the same op if they agree in these. */
#define IDENTITY_KEYS                                                                              \
  (BIT (HLO_OP) | BIT (PROGRAM_ID) | BIT (TF_OP) | BIT (NAME) | BIT (LEVEL_0) |                    \
   BIT (KERNEL_DETAILS) | BIT (SOURCE) | BIT (SOURCE_STACK) | BIT (HLO_CATEGORY))

/* Every event may refer to one huge text. Past this size, its address stands for it. */
#define MAX_HASHED_SIZE 256

void
trc_op_census_init (TrcOpCensus *census, const TrcModel *model)
{
  *census = (TrcOpCensus){ model };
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
  trc_reader_clear (&memo->reader);
}

static guint64
hash_arg (guint64 hash, const TrcArg *arg)
{
  guint64 word = 0;
  gsize at = 0;

  if (arg->type != TRC_ARG_TEXT)
    return trc_mix (hash + arg->key) ^ (guint64) arg->integer;
  if (arg->is_interned && arg->size > MAX_HASHED_SIZE)
    return trc_mix (hash + arg->key) ^ (guintptr) arg->text;

  for (; at + sizeof word <= arg->size; at += sizeof word)
    {
      memcpy (&word, arg->text + at, sizeof word);
      hash = trc_mix (hash) ^ word;
    }
  for (word = arg->size; at < arg->size; at++)
    word = word << 8 | (guchar) arg->text[at];
  return trc_mix (hash + arg->key) ^ word;
}

static guint32
enrol (TrcOpCensus *census, guint64 identity, TrcEventRef event)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&census->lock);
  guint32 number = trc_index_add (&census->identities, identity);

  return number < census->examples.len ||
                 (number != TRC_NONE && trc_vec_push (&census->examples, event))
             ? number + 1
             : 0;
}

guint32
trc_op_census_count (TrcOpCensus *census,
                     TrcOpMemo *memo,
                     TrcEventRef event,
                     const TrcArgs *args,
                     gboolean is_node,
                     guint32 *kind_op)
{
  const guint64 kind =
      trc_pair (event.track->device->number, trc_event_kind_id (event.track, event.index));
  guint64 identity = kind;
  guint32 number, op;

  for (guint64 keys = args->present & IDENTITY_KEYS; keys != 0; keys &= keys - 1)
    if (args->position[__builtin_ctzll (keys)] >= args->n_shared)
      identity = hash_arg (identity, &args->list.data[args->position[__builtin_ctzll (keys)]]);
  if (is_node && census->model->debug->debug.ops.len > 0)
    {
      const char *function = trc_join_find_function (census->model, event, &memo->reader);

      identity = trc_mix (identity) ^ (function != NULL ? g_str_hash (function) : 0);
    }

  if (identity == kind)
    {
      if ((op = __atomic_load_n (kind_op, __ATOMIC_RELAXED)) == 0)
        __atomic_store_n (kind_op, op = enrol (census, identity, event), __ATOMIC_RELAXED);
      return op;
    }

  if ((number = trc_index_find (&memo->identities, identity)) != TRC_NONE)
    return memo->ops.data[number];
  op = enrol (census, identity, event);
  return op != 0 && trc_vec_push (&memo->ops, op) &&
                 trc_index_add (&memo->identities, identity) != TRC_NONE
             ? op
             : 0;
}

/* Goes by device and kind, which is the order of the name tables in the file. */
gboolean
trc_op_census_describe (const TrcOpCensus *census,
                        TrcOps *ops,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autofree TrcSortItem *order = trc_new (TrcSortItem, census->examples.len);
  TrcResolver resolver;
  gboolean done;

  if (order == NULL || !trc_vec_extend (&ops->list, census->examples.len + 1))
    return trc_fail_memory (error);
  for (gsize i = 0; i < census->examples.len; i++)
    {
      TrcEventRef event = census->examples.data[i];

      order[i] = (TrcSortItem){
        trc_pair (event.track->device->number, trc_event_kind_id (event.track, event.index)), i
      };
    }

  done = trc_sort (order, census->examples.len, cancellable, error);
  trc_resolver_init (&resolver, census->model, ops->stacks);
  for (gsize i = 0; done && i < census->examples.len; i++)
    done = !g_cancellable_set_error_if_cancelled (cancellable, error) &&
           trc_resolver_describe (&resolver, census->examples.data[order[i].value],
                                  &ops->list.data[order[i].value + 1], error);
  trc_resolver_clear (&resolver);
  return done;
}
