/* SPDX-License-Identifier: MIT */

/* Carries what the user was looking at over to a reloaded document. */

#include "app-session.h"

/* Maps "host, device and track name" to one more than the id, and back. */
static GHashTable *
index_tracks (TraceryDocument *document, gboolean by_name)
{
  GHashTable *index = by_name ? g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL)
                              : g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GListModel *devices = tracery_document_get_devices (document);

  for (guint i = 0; i < g_list_model_get_n_items (devices); i++)
    {
      g_autoptr (TraceryDevice) device = g_list_model_get_item (devices, i);
      GListModel *tracks = tracery_device_get_tracks (device);
      g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      for (guint j = 0; j < g_list_model_get_n_items (tracks); j++)
        {
          g_autoptr (TraceryTrack) track = g_list_model_get_item (tracks, j);
          const char *own_name = tracery_track_get_name (track);
          guint n_namesakes = GPOINTER_TO_UINT (g_hash_table_lookup (seen, own_name));
          char *name = g_strdup_printf ("%s\n%s\n%s\n%u", tracery_device_get_host (device),
                                        tracery_device_get_name (device), own_name, n_namesakes);
          gpointer id = GUINT_TO_POINTER (tracery_track_get_id (track) + 1);

          g_hash_table_insert (seen, g_strdup (own_name), GUINT_TO_POINTER (n_namesakes + 1));
          g_hash_table_insert (index, by_name ? name : id, by_name ? id : name);
        }
    }
  return index;
}

/* Ids may shift, so tracks are found again by name. */
static GArray *
carry_tracks (GArray *ids, TraceryDocument *from, TraceryDocument *to)
{
  g_autoptr (GHashTable) names = NULL;
  g_autoptr (GHashTable) new_ids = NULL;
  GArray *carried;

  if (ids == NULL)
    return NULL;
  names = index_tracks (from, FALSE);
  new_ids = index_tracks (to, TRUE);
  carried = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < ids->len; i++)
    {
      const char *name =
          g_hash_table_lookup (names, GUINT_TO_POINTER (g_array_index (ids, guint, i) + 1));
      guint id =
          name != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (new_ids, name)) - 1 : G_MAXUINT;

      if (id != G_MAXUINT)
        g_array_append_val (carried, id);
    }
  return carried;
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
  TraceryDocument *previous = app_session_get_document (self);
  g_autoptr (GArray) pinned =
      carry_tracks (app_session_get_pinned_tracks (self), previous, document);
  g_autoptr (GArray) hidden =
      carry_tracks (app_session_get_hidden_tracks (self), previous, document);
  g_autoptr (GArray) selected =
      carry_tracks (app_session_get_selected_tracks (self), previous, document);
  g_autoptr (TraceryEvent) event = carry_event (app_session_get_event (self), document);
  g_autofree char *search = g_strdup (app_session_get_search (self));
  g_autoptr (TraceryDocument) compared = NULL;
  gint64 start_ps, end_ps, selected_start_ps, selected_end_ps;
  gboolean has_selection =
      app_session_get_selected_range (self, &selected_start_ps, &selected_end_ps);

  app_session_get_visible_range (self, &start_ps, &end_ps);
  if (app_session_get_compared_document (self) != previous)
    g_set_object (&compared, app_session_get_compared_document (self));

  g_object_freeze_notify (G_OBJECT (self));
  g_object_set (self, "document", document, "reloaded", TRUE, "visible-start", start_ps,
                "visible-end", end_ps, "event", event, "search", search, "pinned-tracks", pinned,
                "hidden-tracks", hidden, "compared-document", compared, NULL);
  if (has_selection)
    app_session_select_range (self, selected_start_ps, selected_end_ps, selected);
  g_object_thaw_notify (G_OBJECT (self));
}
