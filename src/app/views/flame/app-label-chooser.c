/* SPDX-License-Identifier: MIT */

#include "app-label-chooser.h"

#include "core/app-job.h"
#include "widgets/app-choices.h"
#include "widgets/app-table.h"

#define MAX_LABELS 500

struct _AppLabelChooser
{
  GtkPopover parent_instance;
  GtkDropDown *keys;
  GtkEditable *search;
  AppTable *values;
  GtkWidget *keep;
  GtkWidget *button;
  TraceryProfile *profile;
  GPtrArray *labels; /* as listed in `keys` */
  TraceryRow *selected;
  AppJob labels_job, values_job;
};

G_DEFINE_FINAL_TYPE (AppLabelChooser, app_label_chooser, GTK_TYPE_POPOVER)

static guint chosen_signal;

static const char *
get_label (AppLabelChooser *self)
{
  guint position = gtk_drop_down_get_selected (self->keys);

  return position < self->labels->len ? self->labels->pdata[position] : NULL;
}

static void
choose (AppLabelChooser *self, const char *value)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  if (get_label (self) != NULL)
    g_signal_emit (self, chosen_signal, 0, get_label (self), value);
}

static void
on_group (AppLabelChooser *self)
{
  choose (self, NULL);
}

static void
on_value_activated (AppLabelChooser *self, TraceryRow *row)
{
  if (row != NULL)
    choose (self, tracery_row_get_string (row, "name"));
}

static void
on_keep (AppLabelChooser *self)
{
  on_value_activated (self, self->selected);
}

static void
on_value_selected (AppLabelChooser *self, TraceryRow *row)
{
  g_set_object (&self->selected, row);
  gtk_widget_set_sensitive (self->keep, row != NULL);
}

static void
on_search (AppLabelChooser *self)
{
  on_value_selected (self, NULL);
  app_table_set_search (self->values, gtk_editable_get_text (self->search));
}

static void
on_search_activated (AppLabelChooser *self)
{
  TraceryTable *shown = app_table_get_shown (self->values);
  g_autoptr (TraceryRow) first =
      shown != NULL ? g_list_model_get_item (G_LIST_MODEL (shown), 0) : NULL;

  on_value_activated (self, first);
}

static void
on_shown (AppLabelChooser *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
on_stop (AppLabelChooser *self)
{
  gtk_popover_popdown (GTK_POPOVER (self));
}

static gpointer
list_values (AppInput *input, GCancellable *cancellable, GError **error)
{
  return tracery_profile_list_values (input->object, input->text, NULL, cancellable, error);
}

static void
on_values (gpointer owner, gpointer table, const AppInput *input, const GError *error)
{
  app_table_set_table (APP_LABEL_CHOOSER (owner)->values, table);
}

static void
on_key_chosen (AppLabelChooser *self)
{
  if (self->profile == NULL || get_label (self) == NULL)
    return;

  on_value_selected (self, NULL);
  app_table_set_table (self->values, NULL);
  gtk_editable_set_text (self->search, "");
  app_job_start (&self->values_job, self, list_values, on_values,
                 &(AppInput){ .object = self->profile, .text = get_label (self) });
}

/* The labels that people look for come first. */
static gsize
rank (const char *label)
{
  static const char *const usual[] = { "service.name", "process.executable.name",
                                       "process.pid",  "thread.name",
                                       "thread_name",  "thread.id",
                                       "thread_id",    "trace_id",
                                       "span_id" };
  gsize i = 0;

  while (i < G_N_ELEMENTS (usual) && !g_str_equal (label, usual[i]))
    i++;
  return i;
}

static int
compare_labels (gconstpointer a, gconstpointer b)
{
  const char *first = *(char *const *) a, *second = *(char *const *) b;

  return rank (first) != rank (second) ? (int) rank (first) - (int) rank (second)
                                       : strcmp (first, second);
}

static gpointer
list_labels (AppInput *input, GCancellable *cancellable, GError **error)
{
  return tracery_profile_list_labels (input->object, cancellable, error);
}

static void
on_labels (gpointer owner, gpointer table, const AppInput *input, const GError *error)
{
  AppLabelChooser *self = owner;
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  g_ptr_array_set_size (self->labels, 0);
  for (guint i = 0; table != NULL && i < MIN (g_list_model_get_n_items (table), MAX_LABELS); i++)
    {
      g_autoptr (TraceryRow) row = g_list_model_get_item (table, i);

      g_ptr_array_add (self->labels, g_strdup (tracery_row_get_string (row, "name")));
    }
  g_ptr_array_sort (self->labels, compare_labels);
  for (guint i = 0; i < self->labels->len; i++)
    app_string_list_append_printable (names, self->labels->pdata[i]);

  gtk_drop_down_set_model (self->keys, G_LIST_MODEL (names));
  gtk_widget_set_visible (self->button, self->labels->len > 0);
  on_key_chosen (self);
}

void
app_label_chooser_set_profile (AppLabelChooser *self, TraceryProfile *profile, GtkWidget *button)
{
  self->button = button;
  g_set_object (&self->profile, profile);
  app_job_cancel (&self->values_job);
  app_job_cancel (&self->labels_job);
  if (profile != NULL)
    app_job_start (&self->labels_job, self, list_labels, on_labels,
                   &(AppInput){ .object = profile });
  else
    gtk_widget_set_visible (button, FALSE);
}

static void
app_label_chooser_dispose (GObject *object)
{
  AppLabelChooser *self = APP_LABEL_CHOOSER (object);

  app_job_cancel (&self->labels_job);
  app_job_cancel (&self->values_job);
  g_clear_object (&self->profile);
  g_clear_object (&self->selected);

  G_OBJECT_CLASS (app_label_chooser_parent_class)->dispose (object);
}

static void
app_label_chooser_finalize (GObject *object)
{
  AppLabelChooser *self = APP_LABEL_CHOOSER (object);

  g_ptr_array_unref (self->labels);

  G_OBJECT_CLASS (app_label_chooser_parent_class)->finalize (object);
}

static void
app_label_chooser_class_init (AppLabelChooserClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = app_label_chooser_dispose;
  object_class->finalize = app_label_chooser_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  chosen_signal = g_signal_new ("chosen", APP_TYPE_LABEL_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  g_type_ensure (APP_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/views/flame/app-label-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, AppLabelChooser, keys);
  gtk_widget_class_bind_template_child (widget_class, AppLabelChooser, search);
  gtk_widget_class_bind_template_child (widget_class, AppLabelChooser, values);
  gtk_widget_class_bind_template_child (widget_class, AppLabelChooser, keep);
  gtk_widget_class_bind_template_callback (widget_class, on_key_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_group);
  gtk_widget_class_bind_template_callback (widget_class, on_search);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_stop);
  gtk_widget_class_bind_template_callback (widget_class, on_value_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_value_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_keep);
}

static void
app_label_chooser_init (AppLabelChooser *self)
{
  self->labels = g_ptr_array_new_with_free_func (g_free);
  gtk_widget_init_template (GTK_WIDGET (self));
  app_drop_down_ellipsize (self->keys);
}
