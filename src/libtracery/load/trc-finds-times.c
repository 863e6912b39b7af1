/* SPDX-License-Identifier: MIT */

/* A capture has its times at its end, so a compressed one must be inflated whole
 * to learn them. To find the newest run, that is not needed for two kinds of file:
 *
 * - One that was last written long before another recording began.
 * - The rest of a series of numbered or dated folders, once its last few were
 *   found to be recorded in the order of their names and of their writing. This
 *   serves a copied folder, whose files were all written at about one time. */

#include "trc-finds.h"

#include "trc-container.h"

/* Archives keep local times, so a file's date can be off by a whole time zone. */
#define CLOCK_SLACK_NS (TRC_MINUTE_NS * 60 * 27)

/* The start of 2020. No capture is older, so an earlier date is a placeholder. */
#define EARLIEST_DATE_NS (G_GINT64_CONSTANT (1577836800) * 1000000000)

#define ORDERED_RUNS_FOR_TRUST 5

typedef struct
{
  const TrcFind *oldest; /* of those read so far */
  guint n_ordered_runs;
  gboolean is_out_of_order;
} Series;

static void
unpack (TrcFind *find, GCancellable *cancellable)
{
  TrcJob job = TRC_JOB_INIT (cancellable);
  g_auto (TrcSpool) spool = { 0 };
  g_autoptr (TrcSource) content = trc_container_open (find->input->file, &spool, &job, NULL, NULL);

  find->is_packed = FALSE;
  if (content != NULL)
    trc_find_identify (find, content, cancellable);
}

/* Sibling folders whose names differ only in a number or date at the end make a series. */
static Series *
get_series (GHashTable *all, const TrcFind *find)
{
  g_autofree char *key = g_path_get_dirname (find->input->name);
  gsize length = strlen (key);
  Series *series;

  while (length > 0 && strchr ("0123456789_-:.", key[length - 1]) != NULL)
    length--;
  key[length] = '\0';

  series = g_hash_table_lookup (all, key);
  if (series == NULL)
    {
      series = g_new0 (Series, 1);
      g_hash_table_insert (all, g_steal_pointer (&key), series);
    }
  return series;
}

static gboolean
is_named_earlier (const TrcFind *find, const TrcFind *other)
{
  return !g_file_equal (find->folder, other->folder) &&
         trc_compare_paths (find->input->name, other->input->name) < 0;
}

static void
add_to_series (Series *series, const TrcFind *find)
{
  const TrcFind *oldest = series->oldest;

  if (find->start_ns == 0)
    return;

  if (oldest == NULL || (find->stop_ns < oldest->start_ns && is_named_earlier (find, oldest)))
    {
      series->oldest = find;
      series->n_ordered_runs++;
    }
  else if (find->stop_ns < oldest->start_ns || find->start_ns > oldest->stop_ns)
    series->is_out_of_order = TRUE;
}

static gboolean
is_old_in_series (const Series *series, const TrcFind *find)
{
  return !series->is_out_of_order && series->n_ordered_runs >= ORDERED_RUNS_FOR_TRUST &&
         is_named_earlier (find, series->oldest);
}

/* Its start, if the recorder's clock agrees with the file's date; else 0. */
static gint64
get_trusted_start_ns (const TrcFind *find)
{
  return trc_add (find->modified_ns, CLOCK_SLACK_NS) >= find->start_ns ? find->start_ns : 0;
}

static gboolean
was_written_before (const TrcFind *find, gint64 start_ns)
{
  return find->modified_ns > EARLIEST_DATE_NS && find->modified_ns < start_ns - CLOCK_SLACK_NS;
}

static int
compare_last_written_first (gconstpointer a, gconstpointer b)
{
  const TrcFind *first = *(TrcFind *const *) a;
  const TrcFind *second = *(TrcFind *const *) b;

  if (first->modified_ns != second->modified_ns)
    return TRC_COMPARE (second->modified_ns, first->modified_ns);
  return trc_compare_paths (second->input->name, first->input->name);
}

void
trc_finds_unpack (GPtrArray *finds, gboolean only_newest, GCancellable *cancellable)
{
  g_autoptr (GHashTable) all_series =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) packed = g_ptr_array_new ();
  gint64 latest_start_ns = 0;

  /* There is nothing to order or group a lone file with. */
  if (finds->len == 1)
    {
      ((TrcFind *) finds->pdata[0])->is_packed = FALSE;
      return;
    }

  for (guint i = 0; i < finds->len; i++)
    {
      TrcFind *find = finds->pdata[i];

      latest_start_ns = MAX (latest_start_ns, get_trusted_start_ns (find));
      if (find->is_packed)
        g_ptr_array_add (packed, find);
    }

  g_ptr_array_sort (packed, compare_last_written_first);
  for (guint i = 0; i < packed->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcFind *find = packed->pdata[i];
      Series *series = get_series (all_series, find);
      gboolean is_old =
          was_written_before (find, latest_start_ns) || is_old_in_series (series, find);

      if (only_newest && is_old)
        continue;

      unpack (find, cancellable);
      add_to_series (series, find);
      latest_start_ns = MAX (latest_start_ns, get_trusted_start_ns (find));
    }
}
