/* SPDX-License-Identifier: MIT */

#include "app-text.h"

#include <tracery.h>
#include <trc-escape.h>

#define MAX_LABEL_LENGTH 300

void
app_label_set_printable (GtkLabel *label, const char *text)
{
  g_autofree char *printable = trc_dup_printable (text != NULL ? text : "", MAX_LABEL_LENGTH);

  gtk_label_set_text (label, printable);
}

char *
app_dup_file_name (GFile *file)
{
  g_autofree char *base = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base != NULL ? base : "");

  return trc_dup_printable (name, MAX_LABEL_LENGTH);
}

char *
app_format_count (guint64 count)
{
  return tracery_format_value ((gint64) MIN (count, G_MAXINT64), "count");
}
