/* SPDX-License-Identifier: MIT */

#include "trc-output.h"

#include "base/trc-memory.h"

#include <glib/gi18n-lib.h>

#define ATTRIBUTES G_FILE_ATTRIBUTE_ID_FILE "," G_FILE_ATTRIBUTE_STANDARD_TYPE

/* By identity, because a link gives an input another name. */
static gboolean
is_input (GFileInfo *existing, GListModel *inputs)
{
  const char *id = g_file_info_get_attribute_string (existing, G_FILE_ATTRIBUTE_ID_FILE);

  for (guint i = 0; id != NULL && i < g_list_model_get_n_items (inputs); i++)
    {
      g_autoptr (GFile) input = g_list_model_get_item (inputs, i);
      g_autoptr (GFileInfo) info =
          g_file_query_info (input, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, NULL, NULL);

      if (info != NULL &&
          g_strcmp0 (id, g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE)) == 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
trc_output_check (GFile *file, GListModel *inputs, GError **error)
{
  g_autoptr (GFileInfo) existing =
      g_file_query_info (file, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, NULL, NULL);
  g_autofree char *name = g_file_get_parse_name (file);

  return existing == NULL || !is_input (existing, inputs) ||
         trc_fail (error, G_IO_ERROR_EXISTS,
                   _ ("%s: this is one of the open files, and is not overwritten"), name);
}

static gboolean
save (GFile *file,
      TraceryWriteFunc func,
      gpointer user_data,
      GCancellable *cancellable,
      GError **error)
{
  g_autoptr (GFileInfo) existing =
      g_file_query_info (file, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, cancellable, NULL);
  g_autoptr (GCancellable) abandon = g_cancellable_new ();
  g_autoptr (GFileOutputStream) stream = NULL;
  g_autoptr (GError) local_error = NULL;

  if (existing != NULL && g_file_info_get_file_type (existing) == G_FILE_TYPE_SPECIAL)
    stream = g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, error);
  else
    stream =
        g_file_replace (file, NULL, FALSE, G_FILE_CREATE_REPLACE_DESTINATION, cancellable, error);
  if (stream == NULL)
    return FALSE;
  if (func (G_OUTPUT_STREAM (stream), cancellable, user_data, &local_error) &&
      g_output_stream_close (G_OUTPUT_STREAM (stream), cancellable, &local_error))
    return TRUE;

  /* A cancelled close drops the new content and keeps the old. */
  g_cancellable_cancel (abandon);
  g_output_stream_close (G_OUTPUT_STREAM (stream), abandon, NULL);
  if (existing == NULL)
    g_file_delete (file, NULL, NULL);

  /* A script's function may fail without saying why. */
  if (local_error == NULL)
    return trc_fail (error, G_IO_ERROR_FAILED, _ ("The file was not written"));
  g_propagate_error (error, g_steal_pointer (&local_error));
  return FALSE;
}

gboolean
trc_output_save (GFile *file,
                 TraceryWriteFunc func,
                 gpointer user_data,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);

  if (save (file, func, user_data, cancellable, error))
    return TRUE;
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}
