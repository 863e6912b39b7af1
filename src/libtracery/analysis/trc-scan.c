/* SPDX-License-Identifier: MIT */

#include "trc-scan.h"

#include "store/trc-gather.h"
#include "trc-op-census.h"

#define BIT(key) TRC_KEY_BIT (TRC_KEY_##key)
#define OP_KEYS (BIT (HLO_OP) | BIT (KERNEL_DETAILS) | BIT (MEMCPY_DETAILS))
#define GROUP_KEYS (BIT (GROUP_ID) | BIT (RUN_ID) | BIT (SCOPE_RANGE_ID))
#define NOTED_KEYS                                                                                 \
  (TRC_LINK_KEYS | GROUP_KEYS | BIT (PRODUCER_TYPE) | BIT (CONSUMER_TYPE) | BIT (ROOT) |           \
   BIT (STEP_NUMBER) | BIT (BYTES_ALLOCATED) | BIT (ALLOCATOR_NAME))
#define FETCH_AHEAD 8

typedef enum
{
  KIND_IS_NODE = 1 << 0,
  KIND_HAS_KEYS = 1 << 1, /* that each of its events must be read with */
  KIND_IS_BOOKKEEPING = 1 << 2,
} KindFlags;

/* With a million kinds, each event meets its own in a cold place; so this is small. */
typedef struct
{
  guint32 op; /* atomic: of its events that add nothing to their identity; 0 until one is met */
  guint32 flags;
} KindNote;

typedef struct
{
  TrcReader reader;
  TrcOpMemo memo;
  TrcPendingEnds ends;
  TrcGathered gathered;
  char padding[TRC_CACHE_LINE]; /* the next worker writes its reader all the time */
} Worker;

/* Chunks of one track that a worker takes at once. */
typedef struct
{
  gsize first, end;
  gboolean is_scattered;
} Stretch;

typedef struct
{
  TrcModel *model;
  TrcScan *scan;
  GCancellable *cancellable;
  gboolean only_ops;
  KindNote **kinds; /* by device */
  guint8 *host_has_roots;
  Worker *workers;
  TRC_VEC (Stretch) stretches;
  TrcOps *new_ops; /* NULL if the model has them already */
  TrcOpCensus census;
  GMutex lock; /* guards the scan's pool */
} Work;

void
trc_scan_clear (TrcScan *scan)
{
  TRC_VEC_FOREACH (chunk, &scan->chunks)
    {
      trc_vec_clear (&chunk->groups);
      trc_vec_clear (&chunk->roots);
      trc_vec_clear (&chunk->readings);
      trc_vec_clear (&chunk->launches);
      trc_link_block_clear (&chunk->links);
    }
  trc_vec_clear (&scan->chunks);
  g_clear_pointer (&scan->first_chunk, g_free);
  g_clear_pointer (&scan->strings, trc_strings_free);
}

static gboolean
flag_kinds (gsize index, guint worker, gpointer data, GError **error)
{
  Work *work = data;
  const TrcDevice *device = work->model->store->devices.data[index];
  gsize n_kinds = device->n_events > 0 ? device->kinds.len : 0;
  KindNote *notes = work->kinds[index] = trc_new0 (KindNote, n_kinds);

  if (notes == NULL)
    return trc_fail_memory (error);
  for (guint32 i = 0; i < n_kinds; i++)
    {
      const TrcArgs *args = trc_reader_read_kind (&work->workers[worker].reader, device, i, error);

      if (args == NULL || !trc_keep_going (work->cancellable, i, error))
        return FALSE;
      notes[i].flags = (device->kinds.data[i].bookkeeping ? KIND_IS_BOOKKEEPING : 0) |
                       (trc_kind_measure_node (&device->kinds.data[i]) > 0 ? KIND_IS_NODE : 0) |
                       (args->present & (OP_KEYS | NOTED_KEYS) ? KIND_HAS_KEYS : 0);
    }
  return TRUE;
}

static gboolean
note_group (TrcChunk *chunk, guint32 event, const TrcArgs *args)
{
  TrcGroupChange change = { event };
  const TrcGroupChange *last =
      chunk->groups.len > 0 ? &trc_vec_last (&chunk->groups) : &(TrcGroupChange){ 0 };
  gint64 value;

  change.has_group_id = trc_args_get_integer (args, TRC_KEY_GROUP_ID, &value);
  if (change.has_group_id || trc_args_get_integer (args, TRC_KEY_RUN_ID, &value))
    change.run = trc_sort_key (value);
  if (trc_args_get_integer (args, TRC_KEY_SCOPE_RANGE_ID, &value))
    change.range = trc_sort_key (value);
  return (last->run == change.run && last->range == change.range) ||
         trc_vec_push (&chunk->groups, change);
}

static gboolean
note_reading (Work *work,
              TrcChunk *chunk,
              guint32 event,
              const char *series,
              const TrcArg *unit,
              double value)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&work->lock);
  TrcStrings *strings = work->scan->strings;

  return trc_vec_push (
      &chunk->readings,
      (TrcReading){ event, trc_strings_add_text (strings, series),
                    unit != NULL ? trc_strings_add (strings, unit->name, unit->name_size) : 0,
                    value });
}

static gboolean
note_memory (Work *work, TrcChunk *chunk, guint32 event, const TrcArgs *args)
{
  g_autofree char *allocator = trc_args_dup_text (
      args, trc_args_find (args, TRC_KEY_ALLOCATOR_INDEX) != NULL ? TRC_KEY_ALLOCATOR_INDEX
                                                                  : TRC_KEY_ALLOCATOR_NAME);

  return allocator == NULL ||
         note_reading (work, chunk, event, allocator, NULL,
                       (double) trc_add (trc_args_integer_or (args, TRC_KEY_BYTES_ALLOCATED, 0),
                                         trc_args_integer_or (args, TRC_KEY_BYTES_RESERVED, 0)));
}

/* The sample is the event's first number, but for the device's own clock. */
static gboolean
note_counter (Work *work, TrcChunk *chunk, guint32 event, const TrcArgs *args)
{
  double value;

  TRC_VEC_FOREACH (arg, &args->list)
    if (arg->key == TRC_KEY_OTHER &&
        (arg->name_size < 3 || memcmp (arg->name + arg->name_size - 3, "_ps", 3) != 0) &&
        trc_arg_to_real (arg, &value) && value > -1e300 && value < 1e300)
      return note_reading (work, chunk, event, trc_event_kind (chunk->track, event)->name, arg,
                           value);
  return TRUE;
}

static gboolean
note_links (Work *work, Worker *worker, TrcChunk *chunk, TrcEventRef event, const TrcArgs *args)
{
  TrcLinkEnd ends[TRC_MAX_LINK_ENDS];
  guint count = trc_link_ends_read (event, args, ends);

  for (const TrcLinkEnd *end = ends; end < ends + count; end++)
    {
      gboolean is_launch = (end->kind == TRC_LINK_LAUNCH || end->kind == TRC_LINK_TPU_LAUNCH) &&
                           end->leaves != trc_device_is_accelerator (event.track->device);

      if (!trc_vec_push (&worker->ends, trc_link_end_pack (end, event.index - chunk->first)))
        return FALSE;
      if (is_launch && work->host_has_roots[event.track->device->host->number] &&
          !trc_vec_push (&chunk->launches, (TrcSortItem){ end->id, event.index }))
        return FALSE;
    }
  return TRUE;
}

/* Gives FALSE when memory runs out. */
static gboolean
note_event (Work *work,
            Worker *worker,
            TrcChunk *chunk,
            TrcEventRef event,
            const TrcArgs *args,
            gboolean is_op)
{
  TrcRoot root = { event };

  if (trc_args_get_integer (args, TRC_KEY_ROOT, &root.level) && root.level > 0)
    {
      root.has_number = trc_args_get_integer (args, TRC_KEY_STEP_NUMBER, &root.number);
      if (!trc_vec_push (&chunk->roots, root))
        return FALSE;
    }
  return (!is_op || note_group (chunk, event.index, args)) &&
         (!(args->present & TRC_LINK_KEYS) || note_links (work, worker, chunk, event, args)) &&
         (chunk->track->holds_counters ? note_counter (work, chunk, event.index, args)
                                       : !(args->present & BIT (BYTES_ALLOCATED)) ||
                                             note_memory (work, chunk, event.index, args));
}

/* `tags` are those of the chunk's events, as the worker's reader understands them. */
static gboolean
scan_chunk (Work *work, Worker *worker, TrcChunk *chunk, const guint64 *tags, GError **error)
{
  const TrcTrack *track = chunk->track;
  KindNote *kinds = work->kinds[track->device->number];
  TrcOpContent content = trc_track_get_op_content (track);
  guint32 *ops = work->new_ops != NULL ? work->new_ops->by_event[track->number] : NULL;

  worker->ends.len = 0;
  for (guint32 i = chunk->first; i < chunk->end; i++, tags++)
    {
      KindNote *kind = &kinds[trc_tag_kind (*tags)];
      gboolean is_node = (kind->flags & KIND_IS_NODE) != 0, is_op;
      TrcEventRef event = { track, i };
      const TrcArgs *args;

      if (!trc_keep_going (work->cancellable, i, error))
        return FALSE;
      if (chunk->end - i > FETCH_AHEAD)
        {
          __builtin_prefetch (&kinds[trc_tag_kind (tags[FETCH_AHEAD])]);
          trc_window_prefetch (&worker->reader.events, trc_tag_offset (tags[FETCH_AHEAD]));
        }
      if (work->only_ops && kind->flags & KIND_IS_BOOKKEEPING)
        continue;
      if ((args = (kind->flags & KIND_HAS_KEYS ? trc_reader_read_all : trc_reader_read_own) (
               &worker->reader, track->device, *tags, error)) == NULL)
        return FALSE;

      is_op = !(kind->flags & KIND_IS_BOOKKEEPING) &&
              trc_event_is_op (track, content, is_node, args->present);
      if ((is_op && ops != NULL &&
           (ops[i] = trc_op_census_count (&work->census, &worker->memo, event, args, is_node,
                                          &kind->op)) == 0) ||
          (!work->only_ops && !note_event (work, worker, chunk, event, args, is_op)))
        return trc_fail_memory (error);
    }

  chunk->links = (TrcLinkBlock){ track, chunk->first };
  return worker->ends.len == 0 || trc_link_block_build (&chunk->links, &worker->ends, error);
}

static gboolean
scan_stretch (gsize index, guint worker_number, gpointer data, GError **error)
{
  Work *work = data;
  Worker *worker = &work->workers[worker_number];
  Stretch stretch = work->stretches.data[index];
  TrcChunk *chunks = work->scan->chunks.data;
  const TrcTrack *track = chunks[stretch.first].track;
  guint32 first = chunks[stretch.first].first;
  TrcGathered *gathered = &worker->gathered;
  gboolean done =
      !stretch.is_scattered ||
      trc_gather (gathered, track, first, chunks[stretch.end - 1].end, work->cancellable, error);
  const guint64 *tags = stretch.is_scattered ? gathered->tags.data : track->stored.tags + first;

  trc_reader_set_copies (&worker->reader, stretch.is_scattered ? gathered->copies : NULL);
  for (gsize i = stretch.first; done && i < stretch.end; i++)
    {
      /* A copy, because neighbouring chunks share cache lines. */
      TrcChunk chunk = chunks[i];

      done = scan_chunk (work, worker, &chunk, tags + (chunk.first - first), error);
      chunks[i] = chunk;
    }
  trc_reader_set_copies (&worker->reader, NULL);
  return done;
}

static gboolean
plan_stretches (Work *work, const TrcTrack *track)
{
  gsize end = work->scan->first_chunk[track->number + 1];
  guint32 gather_size = trc_gather_choose_size (track);
  gsize step = gather_size / TRC_BLOCK_EVENTS + 1;

  if (work->only_ops && work->new_ops->by_event[track->number] == NULL)
    return TRUE;
  for (gsize first = work->scan->first_chunk[track->number]; first < end; first += step)
    if (!trc_vec_push (&work->stretches,
                       (Stretch){ first, MIN (first + step, end), gather_size > 0 }))
      return FALSE;
  return TRUE;
}

/* A column's pages cost nothing until an op is written there. */
static gboolean
plan (Work *work, GError **error)
{
  const TrcStore *store = work->model->store;
  TrcScan *scan = work->scan;

  scan->first_chunk = g_new0 (gsize, store->tracks.len + 1);
  TRC_VEC_FOREACH (item, &store->tracks)
    {
      const TrcTrack *track = *item;

      work->host_has_roots[track->device->host->number] |= (track->device->keys & BIT (ROOT)) != 0;
      if (work->new_ops != NULL && track->n_events > 0 &&
          trc_track_get_op_content (track) != TRC_HOLDS_NO_OPS &&
          (work->new_ops->by_event[track->number] = trc_new0 (guint32, track->n_events)) == NULL)
        return trc_fail_memory (error);

      for (guint64 first = 0; first < track->n_events; first += TRC_BLOCK_EVENTS)
        if (!trc_vec_push (&scan->chunks,
                           (TrcChunk){ track, (guint32) first,
                                       (guint32) MIN (first + TRC_BLOCK_EVENTS, track->n_events) }))
          return trc_fail_memory (error);
      scan->first_chunk[track->number + 1] = scan->chunks.len;
      if (!plan_stretches (work, track))
        return trc_fail_memory (error);
    }
  return TRUE;
}

static TrcOps *
new_ops (const TrcStore *store)
{
  TrcOps *ops = g_new0 (TrcOps, 1);

  ops->stacks = trc_stacks_new ();
  ops->n_tracks = store->tracks.len;
  ops->by_event = g_new0 (guint32 *, ops->n_tracks + 1);
  ops->list.data = g_new0 (TrcOp, 1);
  ops->list.len = ops->list.capacity = 1;
  return ops;
}

static void
drop_empty_columns (TrcOps *ops, const TrcStore *store)
{
  for (gsize i = 0; i < ops->n_tracks; i++)
    {
      guint32 first = 0;

      while (ops->by_event[i] != NULL && first < store->tracks.data[i]->n_events &&
             ops->by_event[i][first] == 0)
        first++;
      if (first == store->tracks.data[i]->n_events)
        g_clear_pointer (&ops->by_event[i], g_free);
    }
}

static void
work_clear (Work *work)
{
  for (Worker *worker = work->workers; worker < work->workers + trc_count_workers (); worker++)
    {
      trc_reader_clear (&worker->reader);
      trc_op_memo_clear (&worker->memo);
      trc_vec_clear (&worker->ends);
      trc_gathered_clear (&worker->gathered);
    }
  for (gsize i = 0; i < work->model->store->devices.len; i++)
    g_free (work->kinds[i]);
  g_free (work->kinds);
  g_free (work->host_has_roots);
  g_free (work->workers);
  trc_vec_clear (&work->stretches);
  trc_op_census_clear (&work->census);
  g_clear_pointer (&work->new_ops, trc_ops_free);
  g_mutex_clear (&work->lock);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Work, work_clear)

/* Call with the catalog's ops lock held. */
static gboolean
run (TrcScan *scan, TrcModel *model, gboolean only_ops, GCancellable *cancellable, GError **error)
{
  const TrcStore *store = model->store;
  g_auto (Work) work = { model,
                         scan,
                         cancellable,
                         only_ops,
                         g_new0 (KindNote *, store->devices.len + 1),
                         g_new0 (guint8, store->hosts->len + 1),
                         g_new0 (Worker, trc_count_workers ()) };

  g_mutex_init (&work.lock);
  scan->strings = trc_strings_new ();
  trc_op_census_init (&work.census, model);
  if (model->catalog->ops == NULL)
    work.new_ops = new_ops (store);
  if (!plan (&work, error) ||
      !trc_parallel (store->devices.len, flag_kinds, &work, cancellable, error) ||
      !trc_parallel (work.stretches.len, scan_stretch, &work, cancellable, error) ||
      !trc_strings_check (scan->strings, error))
    return FALSE;

  if (work.new_ops != NULL)
    {
      if (!trc_op_census_describe (&work.census, work.new_ops, cancellable, error))
        return FALSE;
      drop_empty_columns (work.new_ops, store);
      g_atomic_pointer_set (&model->catalog->ops, g_steal_pointer (&work.new_ops));
    }
  scan->ops = model->catalog->ops;
  return TRUE;
}

gboolean
trc_scan_run (TrcScan *scan, TrcModel *model, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&model->catalog->ops_lock);

  return run (scan, model, FALSE, cancellable, error);
}

const TrcOps *
trc_ops_get (TrcModel *model, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = NULL;
  g_auto (TrcScan) scan = { 0 };

  if (g_atomic_pointer_get (&model->catalog->ops) != NULL)
    return model->catalog->ops;

  locker = g_mutex_locker_new (&model->catalog->ops_lock);
  return model->catalog->ops != NULL || run (&scan, model, TRUE, cancellable, error)
             ? model->catalog->ops
             : NULL;
}
