/* SPDX-License-Identifier: MIT */

#include "app-notes.h"

#include "app-rows.h"

static void
add_note (GtkBox *box, const char *text)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-information-symbolic",
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkLabel *label = GTK_LABEL (gtk_label_new (text));

  gtk_widget_set_valign (icon, GTK_ALIGN_START);
  gtk_widget_set_hexpand (GTK_WIDGET (label), TRUE);
  gtk_label_set_xalign (label, 0);
  gtk_label_set_wrap (label, TRUE);
  gtk_label_set_wrap_mode (label, PANGO_WRAP_WORD_CHAR);
  gtk_box_append (GTK_BOX (row), icon);
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (label));
  gtk_box_append (box, row);
}

void
app_notes_fill (GtkBox *box, TraceryTable *notes, const char *topic)
{
  GtkWidget *widget = GTK_WIDGET (box);

  while (gtk_widget_get_first_child (widget) != NULL)
    gtk_box_remove (box, gtk_widget_get_first_child (widget));

  for (guint i = 0; i < app_count_rows (notes); i++)
    {
      g_autoptr (TraceryRow) note = app_dup_row (notes, i);

      if (g_str_equal (tracery_row_get_string (note, "topic"), topic))
        add_note (box, tracery_row_get_string (note, "sentence"));
    }
  gtk_widget_set_visible (widget, gtk_widget_get_first_child (widget) != NULL);
}
