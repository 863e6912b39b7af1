/* SPDX-License-Identifier: MIT */

#include "app-preferences-page.h"

#include "app-source-settings.h"
#include "core/app-compat.h"
#include "core/app-data.h"

#include <glib/gi18n.h>

struct _AppPreferencesPage
{
  AdwPreferencesPage parent_instance;
  GtkListBox *folders;
  GtkListBox *mappings;
  gboolean is_editing; /* the settings are being changed to what the rows show already */
};

G_DEFINE_FINAL_TYPE (AppPreferencesPage, app_preferences_page, ADW_TYPE_PREFERENCES_PAGE)

/* A row of a mapping has others inside it; the one wanted is in one of the page's own lists. */
static GtkListBoxRow *
get_outer_row (AppPreferencesPage *self, GtkWidget *widget)
{
  while (gtk_widget_get_parent (widget) != GTK_WIDGET (self->folders) &&
         gtk_widget_get_parent (widget) != GTK_WIDGET (self->mappings))
    widget = gtk_widget_get_parent (widget);
  return GTK_LIST_BOX_ROW (widget);
}

static void
on_remove (AppPreferencesPage *self, GtkWidget *button)
{
  GtkListBoxRow *row = get_outer_row (self, button);

  app_source_settings_remove (ADW_IS_EXPANDER_ROW (row) ? APP_KEY_MAPPINGS : APP_KEY_FOLDERS,
                              (gsize) gtk_list_box_row_get_index (row));
}

static GtkWidget *
create_remove_button (AppPreferencesPage *self, const char *label)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "valign", GTK_ALIGN_CENTER,
                    "has-frame", FALSE, "tooltip-text", label, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_remove), self);
  return button;
}

static void
set_titles (gpointer row, const char *title, const char *subtitle)
{
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle_markup = g_markup_escape_text (subtitle, -1);

  g_object_set (row, "title", title_markup, "subtitle", subtitle_markup, NULL);
}

static void
set_mapping_titles (gpointer row, const char *prefix, const char *target)
{
  set_titles (row, *prefix != '\0' ? prefix : _ ("Relative paths"), target);
}

static void
on_mapping_applied (AppPreferencesPage *self, GtkWidget *entry)
{
  GtkListBoxRow *row = get_outer_row (self, entry);
  const char *prefix = gtk_editable_get_text (g_object_get_data (G_OBJECT (row), "prefix"));
  const char *target = gtk_editable_get_text (g_object_get_data (G_OBJECT (row), "target"));

  self->is_editing = TRUE;
  app_source_settings_set_mapping ((gsize) gtk_list_box_row_get_index (row), prefix, target);
  self->is_editing = FALSE;
  set_mapping_titles (row, prefix, target);
}

static void
add_entry (AppPreferencesPage *self,
           GtkWidget *row,
           const char *name,
           const char *title,
           const char *text)
{
  GtkWidget *entry = g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "text", text,
                                   "show-apply-button", TRUE, NULL);

  g_signal_connect_swapped (entry, "apply", G_CALLBACK (on_mapping_applied), self);
  g_object_set_data (G_OBJECT (row), name, entry);
  adw_expander_row_add_row (ADW_EXPANDER_ROW (row), entry);
}

static GtkWidget *
create_mapping_row (AppPreferencesPage *self, const char *prefix, const char *target)
{
  GtkWidget *row = adw_expander_row_new ();

  set_mapping_titles (row, prefix, target);
  add_entry (self, row, "prefix", _ ("Recorded Path"), prefix);
  add_entry (self, row, "target", _ ("Path on This Computer"), target);
  adw_expander_row_add_prefix (ADW_EXPANDER_ROW (row),
                               create_remove_button (self, _ ("Remove This Mapping")));
  return row;
}

static GtkWidget *
create_folder_row (AppPreferencesPage *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  GtkWidget *row = adw_action_row_new ();

  set_titles (row, name, path);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row),
                             create_remove_button (self, _ ("Remove This Folder")));
  return row;
}

static void
update_folders (AppPreferencesPage *self)
{
  g_auto (GStrv) folders = g_settings_get_strv (app_get_settings (), APP_KEY_FOLDERS);

  app_list_box_clear (self->folders);
  for (char **folder = folders; *folder != NULL; folder++)
    gtk_list_box_append (self->folders, create_folder_row (self, *folder));
}

static void
update_mappings (AppPreferencesPage *self)
{
  g_autoptr (GVariant) mappings = g_settings_get_value (app_get_settings (), APP_KEY_MAPPINGS);
  const char *prefix, *target;
  GVariantIter iter;

  if (self->is_editing)
    return;
  app_list_box_clear (self->mappings);
  for (g_variant_iter_init (&iter, mappings);
       g_variant_iter_next (&iter, "(&s&s)", &prefix, &target);)
    gtk_list_box_append (self->mappings, create_mapping_row (self, prefix, target));
}

static const char *
check_folder (GtkWidget *owner, GFile *folder)
{
  g_autoptr (GError) error = NULL;
  const char *path = app_source_settings_check_file (folder, &error);

  if (path == NULL)
    app_show_alert (owner, _ ("Could Not Use the Folder"), error->message, NULL, NULL, NULL);
  return path;
}

static void
on_folder_chosen (GtkWidget *owner, GFile **files, guint n_files, gpointer data)
{
  const char *path = check_folder (owner, files[0]);

  if (path != NULL)
    app_source_settings_add_folder (path);
}

/* The new row opens with its recorded path ready to be typed. */
static void
on_target_chosen (GtkWidget *owner, GFile **files, guint n_files, gpointer data)
{
  const char *path = check_folder (owner, files[0]);
  GtkListBoxRow *row = NULL, *next;

  if (path == NULL)
    return;

  app_source_settings_set_mapping (G_MAXSIZE, "", path);
  for (int i = 0;
       (next = gtk_list_box_get_row_at_index (APP_PREFERENCES_PAGE (owner)->mappings, i)) != NULL;
       i++)
    row = next;
  if (row == NULL)
    return;
  adw_expander_row_set_expanded (ADW_EXPANDER_ROW (row), TRUE);
  gtk_widget_grab_focus (g_object_get_data (G_OBJECT (row), "prefix"));
}

static void
on_add_folder (AppPreferencesPage *self)
{
  app_choose (GTK_WIDGET (self), APP_CHOOSE_FOLDER, _ ("Add a Source Folder"), NULL,
              on_folder_chosen, NULL, NULL);
}

static void
on_add_mapping (AppPreferencesPage *self)
{
  app_choose (GTK_WIDGET (self), APP_CHOOSE_FOLDER, _ ("Choose the Folder on This Computer"), NULL,
              on_target_chosen, NULL, NULL);
}

static void
app_preferences_page_dispose (GObject *object)
{
  AppPreferencesPage *self = APP_PREFERENCES_PAGE (object);

  g_signal_handlers_disconnect_by_data (app_get_settings (), self);

  G_OBJECT_CLASS (app_preferences_page_parent_class)->dispose (object);
}

static void
app_preferences_page_class_init (AppPreferencesPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = app_preferences_page_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH
                                               "/views/source/app-preferences-page.ui");
  gtk_widget_class_bind_template_child (widget_class, AppPreferencesPage, folders);
  gtk_widget_class_bind_template_child (widget_class, AppPreferencesPage, mappings);
  gtk_widget_class_bind_template_callback (widget_class, on_add_folder);
  gtk_widget_class_bind_template_callback (widget_class, on_add_mapping);
}

static void
app_preferences_page_init (AppPreferencesPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (app_get_settings (), "changed::" APP_KEY_FOLDERS,
                            G_CALLBACK (update_folders), self);
  g_signal_connect_swapped (app_get_settings (), "changed::" APP_KEY_MAPPINGS,
                            G_CALLBACK (update_mappings), self);
  update_folders (self);
  update_mappings (self);
}
