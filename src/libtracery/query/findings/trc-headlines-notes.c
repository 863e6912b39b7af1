/* SPDX-License-Identifier: MIT */

/* Makes each note a sentence that can stand alone. */

#include "trc-headlines.h"

#include "base/trc-escape.h"

#include <glib/gi18n-lib.h>

#define MAX_SENTENCE_LENGTH 600

static char *
dup_sentence (TrcRow note, gboolean has_several_hosts)
{
  const char *host = has_several_hosts ? trc_row_get_text (note, "host") : NULL;
  const char *device = trc_row_get_text (note, "device");
  const char *text = trc_row_get_text (note, "text");
  g_autofree char *subject = NULL;
  g_autofree char *sentence = NULL;

  if (host == NULL && device == NULL)
    return trc_dup_printable (text, MAX_SENTENCE_LENGTH);

  if (host != NULL && device != NULL)
    subject = g_strdup_printf (_ ("%s of %s"), device, host);
  else
    subject = g_strdup (device != NULL ? device : host);
  sentence = g_strdup_printf (_ ("%s · %s"), subject, text);
  return trc_dup_printable (sentence, MAX_SENTENCE_LENGTH);
}

TrcTable *
trc_headlines_word_notes (const TrcTable *notes, const TrcStore *store, GError **error)
{
  TrcTable *table = trc_table_new ();

  TRC_VEC_FOREACH (column, &notes->columns)
    trc_table_add_column (table, column->key, column->title, column->unit);
  trc_table_add_column (table, "sentence", NULL, TRC_UNIT_TEXT);

  TRC_TABLE_FOREACH (note, notes)
    {
      g_autofree char *sentence = dup_sentence (note, store->hosts->len > 1);

      for (gsize i = 0; i < notes->columns.len; i++)
        trc_table_add_cell (table, &trc_table_row (notes, note.index)[i]);
      trc_table_add_text (table, sentence);
    }
  return trc_table_finish (table, NULL, error);
}
