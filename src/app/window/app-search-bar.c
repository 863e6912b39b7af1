/* SPDX-License-Identifier: MIT */

#include "app-search-bar.h"

#include "core/app-compat.h"
#include "core/app-view.h"

enum
{
  PROP_SESSION = 1,
  PROP_REVEALED
};

struct _AppSearchBar
{
  AdwBin parent_instance;
  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkLabel *summary;
  AppSession *session;
};

G_DEFINE_FINAL_TYPE (AppSearchBar, app_search_bar, ADW_TYPE_BIN)

static void
on_text_changed (AppSearchBar *self)
{
  g_object_set (self->session, "search", gtk_editable_get_text (self->entry), NULL);
}

/* Enter may come before the entry has reported what was typed. */
static void
step (AppSearchBar *self, gboolean forward)
{
  on_text_changed (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.find-next", "b", forward);
}

static void
on_next (AppSearchBar *self)
{
  step (self, TRUE);
}

static void
on_previous (AppSearchBar *self)
{
  step (self, FALSE);
}

static gboolean
on_shift_enter (GtkWidget *widget, GVariant *args, gpointer data)
{
  step (APP_SEARCH_BAR (widget), FALSE);
  return TRUE;
}

static void
on_mode_changed (AppSearchBar *self)
{
  if (!gtk_search_bar_get_search_mode (self->bar))
    {
      g_object_set (self->session, "search", "", NULL);
      gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-view", NULL);
    }
  g_object_notify (G_OBJECT (self), "revealed");
}

static void
follow_search (AppSearchBar *self)
{
  const char *text = app_session_get_search (self->session);

  if (g_str_equal (text, gtk_editable_get_text (self->entry)))
    return;
  gtk_search_bar_set_search_mode (self->bar, *text != '\0');
  gtk_editable_set_text (self->entry, text);
}

static void
follow_summary (AppSearchBar *self)
{
  g_autofree char *summary = NULL;

  g_object_get (self->session, "search-summary", &summary, NULL);
  gtk_label_set_text (self->summary, summary != NULL ? summary : "");
  app_announce (GTK_WIDGET (self->entry), gtk_label_get_text (self->summary));
}

static void
app_search_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, gtk_search_bar_get_search_mode (APP_SEARCH_BAR (object)->bar));
}

static void
app_search_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  AppSearchBar *self = APP_SEARCH_BAR (object);

  if (id == PROP_REVEALED)
    {
      gtk_search_bar_set_search_mode (self->bar, g_value_get_boolean (value));
      return;
    }
  self->session = g_value_dup_object (value);
  app_view_watch (self, self->session, "search", G_CALLBACK (follow_search));
  app_view_watch (self, self->session, "search-summary", G_CALLBACK (follow_summary));
}

static void
app_search_bar_finalize (GObject *object)
{
  AppSearchBar *self = APP_SEARCH_BAR (object);

  g_clear_object (&self->session);

  G_OBJECT_CLASS (app_search_bar_parent_class)->finalize (object);
}

static void
app_search_bar_class_init (AppSearchBarClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = app_search_bar_finalize;
  object_class->get_property = app_search_bar_get_property;
  object_class->set_property = app_search_bar_set_property;
  g_object_class_install_property (object_class, PROP_SESSION,
                                   g_param_spec_object ("session", NULL, NULL, APP_TYPE_SESSION,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_REVEALED,
      g_param_spec_boolean ("revealed", NULL, NULL, FALSE,
                            G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/window/app-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AppSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, AppSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, AppSearchBar, summary);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_next);
  gtk_widget_class_bind_template_callback (widget_class, on_previous);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_changed);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, on_shift_enter, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Enter, GDK_SHIFT_MASK, on_shift_enter,
                                NULL);
}

static void
app_search_bar_init (AppSearchBar *self)
{
  GtkWidget *revealer;

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);

  /* The entry gets no keys until it is mapped, and sliding in would put that off by a frame. */
  if (GTK_IS_REVEALER (revealer = gtk_widget_get_first_child (GTK_WIDGET (self->bar))))
    gtk_revealer_set_transition_duration (GTK_REVEALER (revealer), 0);
}

void
app_search_bar_start (AppSearchBar *self)
{
  gtk_search_bar_set_search_mode (self->bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}
