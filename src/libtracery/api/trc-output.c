/* SPDX-License-Identifier: MIT */

#include "trc-output.h"

#include "base/trc-memory.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define ATTRIBUTES G_FILE_ATTRIBUTE_ID_FILE "," G_FILE_ATTRIBUTE_STANDARD_TYPE
#define PERMISSIONS                                                                                \
  G_FILE_ATTRIBUTE_UNIX_UID "," G_FILE_ATTRIBUTE_UNIX_GID "," G_FILE_ATTRIBUTE_UNIX_MODE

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

/* The file that links lead to. NULL unless it exists and has a path. */
static GFile *
follow_links (GFile *file)
{
  g_autofree char *path = NULL;

  if (g_file_is_native (file))
    path = realpath (g_file_peek_path (file), NULL);
  return path != NULL ? g_file_new_for_path (path) : NULL;
}

/* Takes over the stream. */
static gboolean
write_and_close (GFileOutputStream *opened,
                 TraceryWriteFunc func,
                 gpointer user_data,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GOutputStream) stream = G_OUTPUT_STREAM (opened);
  g_autoptr (GCancellable) abandon = g_cancellable_new ();
  g_autoptr (GError) local_error = NULL;

  if (func (stream, cancellable, user_data, &local_error))
    return g_output_stream_close (stream, cancellable, error);

  /* A cancelled close drops the new content and keeps the old. */
  g_cancellable_cancel (abandon);
  g_output_stream_close (stream, abandon, NULL);

  /* A script's function may fail without saying why. */
  if (local_error == NULL)
    return trc_fail (error, G_IO_ERROR_FAILED, _ ("The file was not written"));
  g_propagate_error (error, g_steal_pointer (&local_error));
  return FALSE;
}

/* Without REPLACE_DESTINATION, GIO writes over a file that has several names in place, and a
 * failure would lose it. With that flag it forgets the permissions, so they are set again. */
static gboolean
replace (GFile *file,
         TraceryWriteFunc func,
         gpointer user_data,
         GCancellable *cancellable,
         GError **error)
{
  g_autoptr (GFileInfo) permissions =
      g_file_query_info (file, PERMISSIONS, G_FILE_QUERY_INFO_NONE, cancellable, error);
  GFileOutputStream *stream;

  if (permissions == NULL)
    return FALSE;

  stream =
      g_file_replace (file, NULL, FALSE, G_FILE_CREATE_REPLACE_DESTINATION | G_FILE_CREATE_PRIVATE,
                      cancellable, error);
  if (stream == NULL)
    return FALSE;
  if (!write_and_close (stream, func, user_data, cancellable, error))
    return FALSE;

  /* Only root may keep another user as the owner, and some file systems have no modes. */
  g_file_set_attributes_from_info (file, permissions, G_FILE_QUERY_INFO_NONE, NULL, NULL);
  return TRUE;
}

/* Of a link, deletes what it leads to. */
static void
delete_content (GFile *file)
{
  g_autoptr (GFile) target = g_file_is_native (file) ? follow_links (file) : g_object_ref (file);

  if (target != NULL)
    g_file_delete (target, NULL, NULL);
}

static gboolean
save (GFile *file,
      TraceryWriteFunc func,
      gpointer user_data,
      GCancellable *cancellable,
      GError **error)
{
  GFileType type = g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL);
  g_autoptr (GFile) target = follow_links (file);
  gboolean is_new = target == NULL && type != G_FILE_TYPE_REGULAR && type != G_FILE_TYPE_SPECIAL;
  GFileOutputStream *stream;

  if (target != NULL && type == G_FILE_TYPE_REGULAR)
    return replace (target, func, user_data, cancellable, error);

  if (type == G_FILE_TYPE_SPECIAL)
    stream = g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, error);
  else
    stream = g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error);
  if (stream == NULL)
    return FALSE;
  if (write_and_close (stream, func, user_data, cancellable, error))
    return TRUE;

  if (is_new)
    delete_content (file);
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
