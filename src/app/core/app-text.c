/* SPDX-License-Identifier: MIT */

#include "app-text.h"

#include <base/trc-escape.h>
#include <glib/gi18n.h>
#include <tracery.h>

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
app_describe_files (GFile *first, guint count)
{
  g_autofree char *name = first != NULL ? app_dup_file_name (first) : g_strdup ("");

  return count <= 1
             ? g_steal_pointer (&name)
             : g_strdup_printf (ngettext ("%s and %u more file", "%s and %u more files", count - 1),
                                name, count - 1);
}

char *
app_describe_range (gint64 start_ps, gint64 end_ps)
{
  g_autofree char *start = tracery_format_value (start_ps, "picoseconds");
  g_autofree char *end = tracery_format_value (end_ps, "picoseconds");

  /* Translators: a range of time */
  return g_strdup_printf (_ ("From %s to %s"), start, end);
}

char *
app_format_count (guint64 count)
{
  return tracery_format_value ((gint64) MIN (count, G_MAXINT64), "count");
}
