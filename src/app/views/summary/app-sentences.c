/* SPDX-License-Identifier: MIT */

#include "app-sentences.h"

#include "app-rows.h"
#include "core/app-compat.h"

#include <glib/gi18n.h>

static void
on_activated (AdwActionRow *row, AppSession *session)
{
  app_reveal_row (session, g_object_get_data (G_OBJECT (row), "sentence"));
}

static void
lead_to_timeline (AdwActionRow *row, TraceryRow *sentence, AppSession *session)
{
  GtkWidget *arrow = g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  adw_action_row_add_suffix (row, arrow);
  g_object_set_data_full (G_OBJECT (row), "sentence", g_object_ref (sentence), g_object_unref);
  g_signal_connect_object (row, "activated", G_CALLBACK (on_activated), session, G_CONNECT_DEFAULT);
}

static void
offer_offsets (AdwActionRow *row)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (_ ("_Offsets…"));

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.align-hosts");
  adw_action_row_add_suffix (row, button);
}

void
app_sentences_fill (GtkListBox *list, TraceryTable *sentences, AppSession *session)
{
  app_list_box_clear (list);
  for (guint i = 0; i < app_count_rows (sentences); i++)
    {
      g_autoptr (TraceryRow) sentence = app_dup_row (sentences, i);
      g_autofree char *title =
          g_markup_escape_text (tracery_row_get_string (sentence, "title"), -1);
      g_autofree char *detail =
          g_markup_escape_text (tracery_row_get_string (sentence, "detail"), -1);
      AdwActionRow *row = ADW_ACTION_ROW (adw_action_row_new ());

      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
      adw_action_row_set_subtitle (row, detail);
      if (app_row_has (sentence, "start_ps"))
        lead_to_timeline (row, sentence, session);
      if (g_str_equal (tracery_row_get_string (sentence, "key"), "clocks"))
        offer_offsets (row);
      gtk_list_box_append (list, GTK_WIDGET (row));
    }
}
