/* SPDX-License-Identifier: MIT */

#include "app-welcome.h"

#include "app-recent.h"
#include "core/app-compat.h"
#include "core/app-data.h"

#define MAX_MENU_LABEL_LENGTH 56

struct _AppWelcome
{
  AdwBin parent_instance;
  GtkWidget *recent;
  GtkListBox *list;
  GMenu *menu;
};

G_DEFINE_FINAL_TYPE (AppWelcome, app_welcome, ADW_TYPE_BIN)

static GtkWidget *
new_label (const char *text, PangoEllipsizeMode ellipsize)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", ellipsize, NULL);
}

/* The end of a path tells runs apart, so its start gives way. */
static void
add_row (AppWelcome *self, const AppRecent *recent)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3,
                              "margin-top", 7, "margin-bottom", 7, "margin-start", 12, "margin-end",
                              12, NULL);
  GtkWidget *row =
      g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "action-target", recent->uris,
                    "action-name", "win.open-uris", "tooltip-text", recent->folder, NULL);
  GtkWidget *folder = new_label (recent->folder, PANGO_ELLIPSIZE_START);

  gtk_widget_add_css_class (folder, "subtitle");
  gtk_box_append (box, new_label (recent->name, PANGO_ELLIPSIZE_MIDDLE));
  gtk_box_append (box, folder);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, recent->name,
                                  -1);
  gtk_list_box_append (self->list, row);
}

static void
add_menu_item (AppWelcome *self, const AppRecent *recent)
{
  g_autofree char *path = g_build_filename (recent->folder, recent->name, NULL);
  glong excess = MAX (g_utf8_strlen (path, -1) - MAX_MENU_LABEL_LENGTH, 0);
  g_autoptr (GString) label = g_string_new (excess > 0 ? "…" : "");
  g_autoptr (GMenuItem) item = NULL;

  g_string_append (label, g_utf8_offset_to_pointer (path, excess));
  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target_value (item, "win.open-uris", recent->uris);
  g_menu_append_item (self->menu, item);
}

static void
update (AppWelcome *self)
{
  g_autoptr (GArray) list = app_recent_list ();
  app_list_box_clear (self->list);
  g_menu_remove_all (self->menu);
  for (guint i = 0; i < list->len; i++)
    {
      add_row (self, &g_array_index (list, AppRecent, i));
      add_menu_item (self, &g_array_index (list, AppRecent, i));
    }
  gtk_widget_set_visible (self->recent, list->len > 0);
}

static void
on_clear (AppWelcome *self)
{
  app_recent_clear ();
}

static void
app_welcome_finalize (GObject *object)
{
  AppWelcome *self = APP_WELCOME (object);

  g_object_unref (self->menu);

  G_OBJECT_CLASS (app_welcome_parent_class)->finalize (object);
}

static void
app_welcome_class_init (AppWelcomeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = app_welcome_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/window/app-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, AppWelcome, recent);
  gtk_widget_class_bind_template_child (widget_class, AppWelcome, list);
  gtk_widget_class_bind_template_callback (widget_class, on_clear);
}

static void
app_welcome_init (AppWelcome *self)
{
  self->menu = g_menu_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (app_get_settings (), "changed::recent-files", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

GMenuModel *
app_welcome_get_recent_menu (AppWelcome *self)
{
  return G_MENU_MODEL (self->menu);
}
