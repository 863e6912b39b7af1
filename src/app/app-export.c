/* SPDX-License-Identifier: MIT */

#include "app-export.h"

#include "app-compat.h"
#include "app-window.h"

#include <glib/gi18n.h>
#include <trc-escape.h>

#define MAX_TOAST_LENGTH 200

typedef struct
{
  AppWriteFunc write;
  AppInput *input;
  TraceryDocument *document;
  TraceryDocument *compared;
  GFile *file;
  GCancellable *cancellable;
  AdwToast *toast;
} Export;

static AppWindow *
get_window (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);

  while (root != NULL && !APP_IS_WINDOW (root))
    root = GTK_ROOT (gtk_window_get_transient_for (GTK_WINDOW (root)));
  return APP_WINDOW (root);
}

void
app_show_toast (GtkWidget *widget, const char *text)
{
  g_autofree char *printable = trc_dup_printable (text, MAX_TOAST_LENGTH);
  g_autofree char *markup = g_markup_escape_text (printable, -1);

  if (get_window (widget) != NULL)
    app_window_add_toast (get_window (widget), adw_toast_new (markup));
}

void
app_copy_text (GtkWidget *widget, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  app_show_toast (widget, _ ("Copied to clipboard"));
}

static void
export_clear (gpointer data)
{
  Export *export = data;

  app_input_free (export->input);
  app_release (export->document);
  app_release (export->compared);
  g_clear_object (&export->file);
  g_clear_object (&export->toast);
  g_object_unref (export->cancellable);
}

static void
export_unref (gpointer export)
{
  g_rc_box_release_full (export, export_clear);
}

static gboolean
write_export (GOutputStream *stream, gpointer data, GError **error)
{
  Export *export = data;

  return export->write (export->input, stream, export->cancellable, error);
}

static gboolean
is_file_of (TraceryDocument *document, GFile *file)
{
  g_autoptr (GFileInfo) info = g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);
  GListModel *files = tracery_document_get_files (document);

  for (guint i = 0; info != NULL && i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) own = g_list_model_get_item (files, i);
      g_autoptr (GFileInfo) own_info =
          g_file_query_info (own, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);

      if (own_info != NULL &&
          g_strcmp0 (g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE),
                     g_file_info_get_attribute_string (own_info, G_FILE_ATTRIBUTE_ID_FILE)) == 0)
        return TRUE;
    }
  return FALSE;
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *export = data;
  GError *error = NULL;

  /* A document refuses its own files, and both sides of a comparison are inputs. */
  TraceryDocument *guard = export->compared != NULL && is_file_of (export->compared, export->file)
                               ? export->compared
                               : export->document;

  if (tracery_document_save (guard, export->file, write_export, export, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  Export *export = g_task_get_task_data (G_TASK (result));
  g_autoptr (GtkWidget) window = data;
  g_autofree char *name = g_file_get_basename (export->file);
  g_autofree char *display_name = g_filename_display_name (name);
  g_autofree char *message = g_strdup_printf (_ ("Exported “%s”"), display_name);
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (gtk_widget_get_visible (window))
    {
      adw_toast_dismiss (export->toast);
      if (error == NULL)
        app_show_toast (window, message);
      else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        app_show_alert (window, _ ("Could Not Export"), error->message, NULL, NULL, NULL);
    }
  export_unref (export);
  g_application_release (g_application_get_default ());
}

/* Closing the last window lets an export finish. */
static void
on_file_chosen (GtkWidget *window, GFile **files, guint n_files, gpointer data)
{
  Export *export = g_rc_box_acquire (data);
  g_autoptr (GTask) task = g_task_new (NULL, export->cancellable, on_saved, g_object_ref (window));

  export->file = g_object_ref (files[0]);
  export->toast = g_object_new (ADW_TYPE_TOAST, "title", _ ("Exporting…"), "button-label",
                                _ ("_Cancel"), "timeout", 0, NULL);
  g_signal_connect_object (export->toast, "button-clicked", G_CALLBACK (g_cancellable_cancel),
                           export->cancellable, G_CONNECT_SWAPPED);
  app_window_add_toast (APP_WINDOW (window), g_object_ref (export->toast));

  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, export, NULL);
  g_task_run_in_thread (task, save_in_thread);
}

static char *
suggest_name (TraceryDocument *document, const char *suffix)
{
  g_autoptr (GFile) file = g_list_model_get_item (tracery_document_get_files (document), 0);
  g_autofree char *base = file != NULL ? g_file_get_basename (file) : NULL;
  g_autofree char *name = g_filename_display_name (base != NULL ? base : "");

  name[strcspn (name, ".")] = '\0';
  return g_strconcat (*name != '\0' ? name : "trace", suffix, NULL);
}

void
app_export (GtkWidget *widget, const char *suffix, AppWriteFunc write, const AppInput *input)
{
  AppWindow *window = get_window (widget);
  AppSession *session = app_window_get_session (window);
  g_autofree char *name = suggest_name (app_session_get_document (session), suffix);
  Export *export = g_rc_box_new0 (Export);

  export->write = write;
  export->input = app_input_copy (input);
  export->cancellable = g_cancellable_new ();
  g_set_object (&export->document, app_session_get_document (session));
  g_set_object (&export->compared, app_session_get_compared_document (session));
  app_choose (GTK_WIDGET (window), APP_CHOOSE_SAVE, _ ("Export"), name, on_file_chosen, export,
              export_unref);
}

static gboolean
write_memory (const AppInput *input,
              GOutputStream *stream,
              GCancellable *cancellable,
              GError **error)
{
  return g_output_stream_write_all (stream, g_memory_output_stream_get_data (input->object),
                                    g_memory_output_stream_get_data_size (input->object), NULL,
                                    cancellable, error);
}

void
app_export_memory (GtkWidget *widget, const char *suffix, GOutputStream *memory)
{
  app_export (widget, suffix, write_memory, &(AppInput){ .object = memory });
  g_object_unref (memory);
}
