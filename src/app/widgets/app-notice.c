/* SPDX-License-Identifier: MIT */

#include "app-notice.h"

#include "core/app-compat.h"
#include "core/app-text.h"

enum
{
  PROP_BUTTON_LABEL = 1,
  PROP_ACTION_NAME
};

struct _AppNotice
{
  AdwBin parent_instance;
  GtkRevealer *revealer;
  GtkLabel *label;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (AppNotice, app_notice, ADW_TYPE_BIN)

static void
on_dismiss (AppNotice *self)
{
  app_notice_set_text (self, NULL);
}

static void
app_notice_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_object_set_property (G_OBJECT (APP_NOTICE (object)->button),
                         id == PROP_BUTTON_LABEL ? "label" : "action-name", value);
}

static void
app_notice_class_init (AppNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = app_notice_set_property;
  g_object_class_install_property (object_class, PROP_BUTTON_LABEL,
                                   g_param_spec_string ("button-label", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_ACTION_NAME,
                                   g_param_spec_string ("action-name", NULL, NULL, NULL, flags));
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/widgets/app-notice.ui");
  gtk_widget_class_bind_template_child (widget_class, AppNotice, revealer);
  gtk_widget_class_bind_template_child (widget_class, AppNotice, label);
  gtk_widget_class_bind_template_child (widget_class, AppNotice, button);
  gtk_widget_class_bind_template_callback (widget_class, on_dismiss);
}

static void
app_notice_init (AppNotice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
app_notice_set_text (AppNotice *self, const char *text)
{
  gtk_revealer_set_reveal_child (self->revealer, text != NULL);
  if (text == NULL)
    return;
  app_label_set_printable (self->label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->label), gtk_label_get_text (self->label));
  app_announce (GTK_WIDGET (self), gtk_label_get_text (self->label));
}
