/* SPDX-License-Identifier: MIT */

/* Carries what the user was looking at over to a reloaded document, or to one with other steps.
 * Ids may shift, so tracks are found again by name. */

#include "app-session.h"

/* Derived tracks come back only with the analysis, so these wait for that. */
typedef struct
{
  GHashTable *pinned;
  GHashTable *hidden;
  GHashTable *selected;
  TraceryFilter *selection; /* that `selected` belongs to */
} Pending;

static void
name_tracks (GPtrArray *names, GHashTable *seen, GListModel *tracks)
{
  for (guint i = 0; i < g_list_model_get_n_items (tracks); i++)
    {
      g_autoptr (TraceryTrack) track = g_list_model_get_item (tracks, i);
      g_autoptr (TraceryDevice) device = tracery_track_dup_device (track);
      char *name =
          g_strjoin ("\n", tracery_device_get_host (device), tracery_device_get_name (device),
                     tracery_track_get_name (track), NULL);
      guint n_namesakes = GPOINTER_TO_UINT (g_hash_table_lookup (seen, name));
      guint id = tracery_track_get_id (track);

      g_ptr_array_set_size (names, (int) MAX (names->len, id + 1));
      names->pdata[id] = g_strdup_printf ("%s\n%u", name, n_namesakes);
      g_hash_table_insert (seen, name, GUINT_TO_POINTER (n_namesakes + 1));
    }
}

/* A name for each track that no other has, by id. */
static GPtrArray *
list_names (TraceryDocument *document, TraceryAnalysis *analysis)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GListModel *devices = tracery_document_get_devices (document);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < g_list_model_get_n_items (devices); i++)
    {
      g_autoptr (TraceryDevice) device = g_list_model_get_item (devices, i);

      name_tracks (names, seen, tracery_device_get_tracks (device));
    }
  if (analysis != NULL)
    name_tracks (names, seen, tracery_analysis_get_tracks (analysis));
  return names;
}

static GHashTable *
to_names (AppSession *self, GArray *ids)
{
  GHashTable *chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) names =
      ids != NULL ? list_names (app_session_get_document (self), app_session_get_analysis (self))
                  : NULL;

  for (guint i = 0; ids != NULL && i < ids->len; i++)
    if (g_array_index (ids, guint, i) < names->len)
      g_hash_table_add (chosen, g_strdup (names->pdata[g_array_index (ids, guint, i)]));
  return chosen;
}

/* Gives `known` and the ids of the names that the session has, or NULL for none. Those names leave
 * `chosen`. */
static GArray *
take_ids (AppSession *self, GHashTable *chosen, GArray *known)
{
  g_autoptr (GArray) ids =
      known != NULL ? g_array_copy (known) : g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GPtrArray) names =
      g_hash_table_size (chosen) > 0
          ? list_names (app_session_get_document (self), app_session_get_analysis (self))
          : NULL;

  for (guint id = 0; names != NULL && id < names->len; id++)
    if (g_hash_table_remove (chosen, names->pdata[id]))
      g_array_append_val (ids, id);
  return ids->len > 0 ? g_steal_pointer (&ids) : NULL;
}

static void
restore_selection (AppSession *self, Pending *pending, gint64 start_ps, gint64 end_ps)
{
  g_autoptr (GArray) tracks =
      take_ids (self, pending->selected, app_session_get_selected_tracks (self));

  app_session_select_range (self, start_ps, end_ps, tracks);
  g_set_object (&pending->selection, app_session_get_selection (self));
}

static void
restore_tracks (AppSession *self)
{
  Pending *pending = g_object_get_data (G_OBJECT (self), "pending");
  g_autoptr (GArray) pinned = NULL;
  g_autoptr (GArray) hidden = NULL;
  gint64 start_ps, end_ps;

  if (!app_session_get_reloaded (self))
    return;
  pinned = take_ids (self, pending->pinned, app_session_get_pinned_tracks (self));
  hidden = take_ids (self, pending->hidden, app_session_get_hidden_tracks (self));
  g_object_set (self, "pinned-tracks", pinned, "hidden-tracks", hidden, NULL);

  if (g_hash_table_size (pending->selected) == 0 ||
      app_session_get_selection (self) != pending->selection)
    return;
  if (app_session_get_selected_range (self, &start_ps, &end_ps))
    restore_selection (self, pending, start_ps, end_ps);
}

static void
pending_free (gpointer data)
{
  Pending *pending = data;

  g_hash_table_unref (pending->pinned);
  g_hash_table_unref (pending->hidden);
  g_hash_table_unref (pending->selected);
  g_clear_object (&pending->selection);
  g_free (pending);
}

static Pending *
remember_tracks (AppSession *self)
{
  Pending *pending = g_new0 (Pending, 1);

  pending->pinned = to_names (self, app_session_get_pinned_tracks (self));
  pending->hidden = to_names (self, app_session_get_hidden_tracks (self));
  pending->selected = to_names (self, app_session_get_selected_tracks (self));
  if (g_object_get_data (G_OBJECT (self), "pending") == NULL)
    g_signal_connect_after (self, "notify::analysis", G_CALLBACK (restore_tracks), NULL);
  g_object_set_data_full (G_OBJECT (self), "pending", pending, pending_free);
  return pending;
}

static TraceryEvent *
carry_event (TraceryEvent *event, TraceryDocument *to)
{
  g_autoptr (TraceryEvent) same =
      event != NULL ? tracery_document_get_event (to, tracery_event_get_id (event)) : NULL;

  return same != NULL && tracery_event_get_start (same) == tracery_event_get_start (event) &&
                 g_str_equal (tracery_event_get_name (same), tracery_event_get_name (event))
             ? g_steal_pointer (&same)
             : NULL;
}

/* The caller holds notifications back. Any comparison ends. */
static void
carry_over (AppSession *self, TraceryDocument *document)
{
  g_autoptr (TraceryEvent) event = carry_event (app_session_get_event (self), document);
  g_autofree char *search = g_strdup (app_session_get_search (self));
  Pending *pending = remember_tracks (self);
  gint64 start_ps, end_ps, selected_start_ps, selected_end_ps;
  gboolean has_selection =
      app_session_get_selected_range (self, &selected_start_ps, &selected_end_ps);

  app_session_get_visible_range (self, &start_ps, &end_ps);
  g_object_set (self, "document", document, "reloaded", TRUE, "visible-start", start_ps,
                "visible-end", end_ps, "event", event, "search", search, NULL);
  restore_tracks (self);
  if (has_selection)
    restore_selection (self, pending, selected_start_ps, selected_end_ps);
}

static TraceryDocument *
dup_with_step_name (TraceryDocument *document, const char *name)
{
  if (g_strcmp0 (tracery_document_get_step_name (document), name) == 0)
    return g_object_ref (document);
  return tracery_document_with_step_name (document, name);
}

const char *
app_session_get_step_name (AppSession *self)
{
  TraceryDocument *document = app_session_get_document (self);

  return document != NULL ? tracery_document_get_step_name (document) : NULL;
}

void
app_session_replace_document (AppSession *self, TraceryDocument *document)
{
  g_autoptr (TraceryDocument) marked =
      dup_with_step_name (document, app_session_get_step_name (self));
  g_autoptr (TraceryDocument) compared = NULL;

  if (app_session_get_compared_document (self) != app_session_get_document (self))
    g_set_object (&compared, app_session_get_compared_document (self));

  g_object_freeze_notify (G_OBJECT (self));
  carry_over (self, marked);
  g_object_set (self, "compared-document", compared, NULL);
  g_object_thaw_notify (G_OBJECT (self));
}

void
app_session_compare_with (AppSession *self, TraceryDocument *document)
{
  g_autoptr (TraceryDocument) marked =
      dup_with_step_name (document, app_session_get_step_name (self));

  g_object_set (self, "compared-document", marked, "before-filter", NULL, "after-filter", NULL,
                NULL);
}

void
app_session_set_step_name (AppSession *self, const char *name)
{
  TraceryDocument *old_compared = app_session_get_compared_document (self);
  g_autoptr (TraceryDocument) document = NULL;
  g_autoptr (TraceryDocument) compared = NULL;
  g_autoptr (TraceryFilter) before = NULL;
  g_autoptr (TraceryFilter) after = NULL;

  if (g_strcmp0 (app_session_get_step_name (self), name) == 0)
    return;

  document = tracery_document_with_step_name (app_session_get_document (self), name);
  if (old_compared == app_session_get_document (self))
    compared = g_object_ref (document);
  else if (old_compared != NULL)
    compared = tracery_document_with_step_name (old_compared, name);
  g_set_object (&before, app_session_get_before_filter (self));
  g_set_object (&after, app_session_get_after_filter (self));

  g_object_freeze_notify (G_OBJECT (self));
  carry_over (self, document);
  g_object_set (self, "compared-document", compared, "before-filter", before, "after-filter", after,
                NULL);
  g_object_thaw_notify (G_OBJECT (self));
}
