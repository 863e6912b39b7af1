/* SPDX-License-Identifier: MIT */

/* Several ranks' files, joined with `cat` or merged as messages, still make a valid
 * XSpace. Each rank has its own zero and steps, so each becomes a host.
 *
 * A recorder ends its file with the plane that holds the times, and then the host
 * name. Those are the seams. One rank's planes may go on past a seam, as when a
 * tool appends one, so a new rank begins only where a plane's name comes again. */

#include "trc-xspace-private.h"

typedef struct
{
  TrcImport *import;
  const TrcPlane *planes;
  gsize n_planes;
  const TrcIds *hostnames;

  TrcHost *host;
  GHashTable *names; /* of the host's planes */
  gsize next_name;   /* in `hostnames` */
} Ranks;

static gboolean
has_times (const TrcPlane *plane)
{
  return plane->start_ns > 0;
}

static gboolean
follows_hostname (const Ranks *self, gsize i)
{
  return self->planes[i].n_hostnames_before > self->planes[i - 1].n_hostnames_before;
}

static gboolean
is_seam_before (const Ranks *self, gsize i)
{
  gboolean times_come_first = has_times (&self->planes[0]);

  return follows_hostname (self, i) || has_times (&self->planes[times_come_first ? i : i - 1]);
}

/* Judges the planes from one seam to the next. */
static gboolean
is_new_rank (const Ranks *self, gsize first, gsize end)
{
  gboolean is_cut = self->import->is_cut && end == self->n_planes;
  gboolean is_file_of_its_own = follows_hostname (self, first) || is_cut;
  gboolean repeats_name = FALSE;

  for (gsize i = first; i < end; i++)
    {
      if (has_times (&self->planes[i]))
        is_file_of_its_own = TRUE;
      if (g_hash_table_contains (self->names, self->planes[i].device->name))
        repeats_name = TRUE;
    }
  return is_file_of_its_own && repeats_name;
}

/* A joined file has each name after its rank's planes, and a merged one has all at its end. */
static void
name_host (Ranks *self, gsize first_plane)
{
  gsize index = MAX (self->next_name, self->planes[first_plane].n_hostnames_before);

  if (index < self->hostnames->len)
    self->host->name = trc_strings_get (self->import->store->strings, self->hostnames->data[index]);
  self->next_name = index + 1;
}

static void
add_plane (Ranks *self, const TrcPlane *plane)
{
  plane->device->host = self->host;
  if (plane->start_ns > 0)
    self->host->start_ns = plane->start_ns;
  if (plane->stop_ns > 0)
    self->host->stop_ns = plane->stop_ns;
  if (*plane->device->name != '\0')
    g_hash_table_add (self->names, (gpointer) plane->device->name);
}

void
trc_xranks_assign (TrcImport *import,
                   TrcHost *first_host,
                   const TrcPlane *planes,
                   gsize n_planes,
                   const TrcIds *hostnames)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  Ranks self = {
    .import = import,
    .planes = planes,
    .n_planes = n_planes,
    .hostnames = hostnames,
    .host = first_host,
    .names = names,
    .next_name = 1,
  };
  gsize first = 0;

  if (hostnames->len > 0)
    first_host->name = trc_strings_get (import->store->strings, hostnames->data[0]);

  for (gsize end = 1; end <= n_planes; end++)
    {
      if (end < n_planes && !is_seam_before (&self, end))
        continue;

      if (first > 0 && is_new_rank (&self, first, end))
        {
          self.host = trc_store_add_host (import->store, import->file_name, import->source);
          g_hash_table_remove_all (names);
          name_host (&self, first);
        }
      for (; first < end; first++)
        add_plane (&self, &planes[first]);
    }
}
