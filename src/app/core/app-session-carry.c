/* SPDX-License-Identifier: MIT */

/* Carries what the user was looking at over to a reloaded document. Ids may shift, so
 * tracks are found again by name. */

#include "app-session.h"

/* Derived tracks come back only with the analysis, so these wait for that. */
typedef struct
{
  GHashTable *pinned, *hidden;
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
restore_tracks (AppSession *self)
{
  const Pending *pending = g_object_get_data (G_OBJECT (self), "pending");
  g_autoptr (GArray) pinned = NULL;
  g_autoptr (GArray) hidden = NULL;

  if (!app_session_get_reloaded (self))
    return;
  pinned = take_ids (self, pending->pinned, app_session_get_pinned_tracks (self));
  hidden = take_ids (self, pending->hidden, app_session_get_hidden_tracks (self));
  g_object_set (self, "pinned-tracks", pinned, "hidden-tracks", hidden, NULL);
}

static void
pending_free (gpointer data)
{
  Pending *pending = data;

  g_hash_table_unref (pending->pinned);
  g_hash_table_unref (pending->hidden);
  g_free (pending);
}

static void
remember_tracks (AppSession *self)
{
  Pending *pending = g_new (Pending, 1);

  pending->pinned = to_names (self, app_session_get_pinned_tracks (self));
  pending->hidden = to_names (self, app_session_get_hidden_tracks (self));
  if (g_object_get_data (G_OBJECT (self), "pending") == NULL)
    g_signal_connect_after (self, "notify::analysis", G_CALLBACK (restore_tracks), NULL);
  g_object_set_data_full (G_OBJECT (self), "pending", pending, pending_free);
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

void
app_session_replace_document (AppSession *self, TraceryDocument *document)
{
  g_autoptr (GHashTable) selected = to_names (self, app_session_get_selected_tracks (self));
  g_autoptr (TraceryEvent) event = carry_event (app_session_get_event (self), document);
  g_autofree char *search = g_strdup (app_session_get_search (self));
  g_autoptr (TraceryDocument) compared = NULL;
  g_autoptr (GArray) tracks = NULL;
  gint64 start_ps, end_ps, selected_start_ps, selected_end_ps;
  gboolean has_selection =
      app_session_get_selected_range (self, &selected_start_ps, &selected_end_ps);

  app_session_get_visible_range (self, &start_ps, &end_ps);
  if (app_session_get_compared_document (self) != app_session_get_document (self))
    g_set_object (&compared, app_session_get_compared_document (self));
  remember_tracks (self);

  g_object_freeze_notify (G_OBJECT (self));
  g_object_set (self, "document", document, "reloaded", TRUE, "visible-start", start_ps,
                "visible-end", end_ps, "event", event, "search", search, "compared-document",
                compared, NULL);
  restore_tracks (self);
  tracks = take_ids (self, selected, NULL);
  if (has_selection)
    app_session_select_range (self, selected_start_ps, selected_end_ps, tracks);
  g_object_thaw_notify (G_OBJECT (self));
}
