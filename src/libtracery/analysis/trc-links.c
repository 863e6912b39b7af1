/* SPDX-License-Identifier: MIT */

#include "trc-links.h"

#include "trc-analysis.h"
#include "trc-ops.h"

#define EVENT_MASK (TRC_BLOCK_EVENTS - 1)
#define RUN_ID_MASK 0xfffffff
#define FLOW_ARRIVES 1
#define FLOW_LEAVES 2
#define CONTEXT_GPU_LAUNCH 9
#define CONTEXT_TPU_LAUNCH 12

const char *
trc_link_kind_get_name (TrcLinkKind kind)
{
  static const char *const names[] = { "launch", "producer", "tpu-launch", "flow" };

  return names[kind];
}

static guint64
combine (guint64 key, gint64 value)
{
  return trc_mix (key + 1) ^ (guint64) value;
}

static TrcLinkEnd
make_end (TrcEventRef event, TrcLinkKind kind, guint64 key, gboolean leaves)
{
  return (TrcLinkEnd){ combine (key, (gint64) trc_pair (event.track->device->host->number, kind)),
                       key, kind, leaves, !leaves };
}

static gboolean
read_context (TrcEventRef event, const TrcArgs *args, gboolean leaves, TrcLinkEnd *end)
{
  gint64 id, type, process = 0;

  if (!trc_args_get_integer (args, leaves ? TRC_KEY_PRODUCER_ID : TRC_KEY_CONSUMER_ID, &id) ||
      !trc_args_get_integer (args, leaves ? TRC_KEY_PRODUCER_TYPE : TRC_KEY_CONSUMER_TYPE, &type))
    return FALSE;
  if (type != CONTEXT_GPU_LAUNCH && type != CONTEXT_TPU_LAUNCH)
    trc_args_get_integer (&event.track->device->args, TRC_KEY_PROCESS_ID, &process);

  *end =
      make_end (event, TRC_LINK_CONTEXT, combine (combine ((guint64) id, type), process), leaves);
  return TRUE;
}

static gboolean
read_tpu_launch (TrcEventRef event, const TrcArgs *args, TrcLinkEnd *end)
{
  const TrcDevice *device = event.track->device;
  const char *name = trc_event_kind (event.track, event.index)->name;
  gboolean leaves = g_str_equal (name, "DoEnqueueProgram");
  gint64 ordinal = device->ordinal, queue, run;

  if (!trc_args_get_integer (args, TRC_KEY_QUEUE_ID, &queue) ||
      !trc_args_get_integer (args, TRC_KEY_RUN_ID, &run))
    return FALSE;
  if (device->type == TRC_DEVICE_TPU
          ? trc_track_get_row_type (event.track) != TRC_ROW_MODULES
          : (!leaves && !g_str_equal (name, "CompleteCallbacks")) ||
                !trc_args_get_integer (args, TRC_KEY_DEVICE_ORDINAL, &ordinal))
    return FALSE;

  *end = make_end (event, TRC_LINK_TPU_LAUNCH,
                   combine (combine (combine ((guint64) ordinal, queue), run & RUN_ID_MASK),
                            trc_args_integer_or (args, TRC_KEY_CORE_TYPE, 0)),
                   leaves);
  return TRUE;
}

guint
trc_link_ends_read (TrcEventRef event, const TrcArgs *args, TrcLinkEnd ends[TRC_MAX_LINK_ENDS])
{
  guint count = 0;
  gint64 value;

  if (trc_args_get_integer (args, TRC_KEY_CORRELATION_ID, &value))
    ends[count++] = make_end (event, TRC_LINK_LAUNCH, (guint64) value,
                              !trc_device_is_accelerator (event.track->device));
  count += (guint) read_context (event, args, TRUE, &ends[count]);
  count += (guint) read_context (event, args, FALSE, &ends[count]);
  if (args->present & TRC_KEY_BIT (TRC_KEY_QUEUE_ID))
    count += (guint) read_tpu_launch (event, args, &ends[count]);

  if (trc_args_get_integer (args, TRC_KEY_FLOW, &value))
    {
      ends[count] =
          make_end (event, TRC_LINK_FLOW, (guint64) value << 6 >> 8, (value & FLOW_LEAVES) != 0);
      ends[count++].arrives = (value & FLOW_ARRIVES) != 0;
    }
  return count;
}

/* The two sides of a link hash apart, so that one of a million consumers finds
 * its producer without meeting the others. A flow is a chain, and has no sides. */
static guint64
hash_end (const TrcLinkEnd *end)
{
  return trc_mix (end->key + (end->kind != TRC_LINK_FLOW && end->leaves)) & ~(guint64) EVENT_MASK;
}

guint64
trc_link_end_pack (const TrcLinkEnd *end, guint32 event_in_block)
{
  return hash_end (end) | event_in_block;
}

static gsize
get_bucket (const TrcLinkBlock *block, guint64 hash)
{
  return hash >> 32 >> (32 - block->bucket_bits);
}

gboolean
trc_link_block_build (TrcLinkBlock *block, const TrcPendingEnds *ends, GError **error)
{
  guint32 total = 0;

  block->bucket_bits = MIN (g_bit_storage (ends->len / 32), 14);
  block->bucket_ends = trc_new0 (guint32, (gsize) 1 << block->bucket_bits);
  block->entries = trc_new (guint32, ends->len);
  if (block->bucket_ends == NULL || block->entries == NULL)
    return trc_fail_memory (error);

  TRC_VEC_FOREACH (end, ends)
    block->bucket_ends[get_bucket (block, *end)]++;
  for (gsize i = 0; i < (gsize) 1 << block->bucket_bits; i++)
    {
      guint32 size = block->bucket_ends[i];

      block->bucket_ends[i] = total;
      total += size;
    }
  TRC_VEC_FOREACH (end, ends)
    block->entries[block->bucket_ends[get_bucket (block, *end)]++] = (guint32) *end;
  return TRUE;
}

void
trc_link_block_clear (TrcLinkBlock *block)
{
  g_clear_pointer (&block->bucket_ends, g_free);
  g_clear_pointer (&block->entries, g_free);
}

/* Gives the start and id of the events that may have such an end, at most `limit` of them. */
static gboolean
find_candidates (const TrcAnalysis *analysis,
                 const TrcHost *host,
                 const TrcLinkEnd *wanted,
                 gsize limit,
                 TrcSortItems *candidates,
                 GError **error)
{
  guint64 hash = hash_end (wanted);

  TRC_VEC_FOREACH (block, &analysis->link_blocks)
    {
      gsize bucket = get_bucket (block, hash);

      if (block->track->device->host != host)
        continue;
      for (guint32 i = bucket > 0 ? block->bucket_ends[bucket - 1] : 0;
           i < block->bucket_ends[bucket] && candidates->len < limit; i++)
        {
          guint32 event = block->first_event + (block->entries[i] & EVENT_MASK);

          if ((block->entries[i] & ~EVENT_MASK) == (guint32) hash &&
              !trc_vec_push (candidates,
                             (TrcSortItem){ trc_sort_key (trc_event_start (block->track, event)),
                                            block->track->first_id + event }))
            return trc_fail_memory (error);
        }
    }
  return trc_sort (candidates->data, candidates->len, NULL, error);
}

typedef struct
{
  const TrcModel *model;
  TrcEventRef event;
  TrcReader *reader;
  TrcLinks *links;
  gboolean only_outgoing;
} Search;

/* Adds the link if the candidate really has the other end. Gives whether it has the key at all, or
 * -1 on an error. */
static int
try_partner (Search *search, guint64 id, const TrcLinkEnd *own, gboolean outgoing, GError **error)
{
  TrcEventRef partner = trc_store_find_event (search->model->store, id);
  const TrcArgs *args = trc_reader_read_event (search->reader, partner.track, partner.index, error);
  TrcLinkEnd ends[TRC_MAX_LINK_ENDS];
  guint count = args != NULL ? trc_link_ends_read (partner, args, ends) : 0;
  int found = args != NULL ? FALSE : -1;

  for (guint i = 0; i < count && id != trc_event_id (search->event); i++)
    {
      if (ends[i].key != own->key)
        continue;
      found = TRUE;
      if ((outgoing ? ends[i].arrives : ends[i].leaves) &&
          !trc_vec_push (search->links, (TrcLink){ partner, own->kind, outgoing }))
        return trc_fail_memory (error) - 1;
    }
  return found;
}

static gboolean
follow_flow (Search *search, const TrcLinkEnd *end, const TrcSortItems *chain, GError **error)
{
  gsize own = 0;
  int found = FALSE;

  while (own < chain->len && chain->data[own].value != trc_event_id (search->event))
    own++;
  for (gsize i = own; end->arrives && !search->only_outgoing && found == FALSE && i-- > 0;)
    found = try_partner (search, chain->data[i].value, end, FALSE, error);

  found = MIN (found, FALSE);
  for (gsize i = own + 1; end->leaves && found == FALSE && i < chain->len; i++)
    found = try_partner (search, chain->data[i].value, end, TRUE, error);
  return found >= 0;
}

static gboolean
follow (Search *search, const TrcLinkEnd *end, GError **error)
{
  TrcLinkEnd wanted = { end->key, end->id, end->kind, !end->leaves };
  trc_autovec TrcSortItems candidates = { 0 };

  if (!find_candidates (search->model->analysis, search->event.track->device->host, &wanted,
                        end->kind == TRC_LINK_FLOW || search->only_outgoing ? G_MAXSIZE
                                                                            : TRC_MAX_PARTNERS,
                        &candidates, error))
    return FALSE;
  if (end->kind == TRC_LINK_FLOW)
    return follow_flow (search, end, &candidates, error);

  for (gsize i = 0; i < candidates.len; i++)
    if ((i == 0 || candidates.data[i].value != candidates.data[i - 1].value) &&
        try_partner (search, candidates.data[i].value, end, end->leaves, error) < 0)
      return FALSE;
  return TRUE;
}

static gboolean
follow_all (Search *search, GError **error)
{
  TrcEventRef event = search->event;
  const TrcArgs *args = trc_reader_read_event (search->reader, event.track, event.index, error);
  TrcLinkEnd ends[TRC_MAX_LINK_ENDS];
  guint count = args != NULL ? trc_link_ends_read (event, args, ends) : 0;

  for (guint i = 0; i < count; i++)
    if ((ends[i].leaves || !search->only_outgoing) && !follow (search, &ends[i], error))
      return FALSE;
  return args != NULL;
}

gboolean
trc_links_find (const TrcModel *model,
                TrcEventRef event,
                TrcReader *reader,
                TrcLinks *links,
                GError **error)
{
  /* A thread pool's region stands for the instant that starts it. Other derived spans have no
   * links. */
  if (trc_model_is_derived (model, event.track) &&
      ((const TrcDerivedTrack *) event.track)->type != TRC_ROW_REGIONS)
    return TRUE;
  return follow_all (&(Search){ model, trc_model_find_origin (model, event), reader, links },
                     error);
}

gboolean
trc_links_find_outgoing (const TrcModel *model,
                         TrcEventRef event,
                         TrcReader *reader,
                         TrcLinks *links,
                         GError **error)
{
  return follow_all (&(Search){ model, event, reader, links, TRUE }, error);
}
