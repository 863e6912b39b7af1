/* SPDX-License-Identifier: MIT */

/* What the files say about where and when they were recorded. */

#include "trc-headlines.h"

#include "store/trc-dialect.h"

#include <glib/gi18n-lib.h>

#define MAX_LISTED 8
#define NS_PER_SECOND G_GINT64_CONSTANT (1000000000)

/* Texts without repeats, of which the first few are spelled out. */
typedef struct
{
  GHashTable *seen;
  GString *text;
} List;

static void
list_init (List *list)
{
  list->seen = g_hash_table_new (g_str_hash, g_str_equal);
  list->text = g_string_new (NULL);
}

static void
list_add (List *list, const char *item)
{
  gboolean is_new = g_hash_table_add (list->seen, (gpointer) item);

  if (!is_new || g_hash_table_size (list->seen) > MAX_LISTED)
    return;
  if (list->text->len > 0)
    g_string_append (list->text, ", ");
  g_string_append (list->text, item);
}

static void
list_finish (List *list, TrcSentences *self, const char *key, const char *title)
{
  guint count = g_hash_table_size (list->seen);
  TrcSentence sentence = { .key = key, .title = title, .detail = list->text->str };

  if (count == 0)
    sentence.detail = _ ("Not recorded");
  else if (count > MAX_LISTED)
    /* Translators: the start of a list, and the number of its other items. */
    sentence.detail = trc_say (
        self, g_dngettext (GETTEXT_PACKAGE, "%s and %u more", "%s and %u more", count - MAX_LISTED),
        list->text->str, count - MAX_LISTED);
  trc_sentences_add (self, &sentence);

  g_hash_table_unref (list->seen);
  g_string_free (list->text, TRUE);
}

static void
add_time (TrcSentences *self, const TrcStore *store)
{
  g_autoptr (GDateTime) origin = NULL;
  g_autofree char *time = NULL;

  if (store->origin_ns > 0)
    origin = g_date_time_new_from_unix_local (store->origin_ns / NS_PER_SECOND);
  if (origin != NULL)
    time = g_date_time_format (origin, "%F %T %Z");

  trc_sentences_add (self,
                     &(TrcSentence){
                         .key = "recorded",
                         .title = _ ("Recorded"),
                         .detail = time != NULL ? time : _ ("The file has no wall-clock time"),
                     });
}

static void
add_hosts (TrcSentences *self, const TrcStore *store)
{
  List list;

  list_init (&list);
  for (guint i = 0; i < store->hosts->len; i++)
    list_add (&list, trc_say_name (self, ((const TrcHost *) store->hosts->pdata[i])->name));
  list_finish (&list, self, "hosts", _ ("Hosts"));
}

static void
add_devices (TrcSentences *self, const TrcStore *store)
{
  List list;

  list_init (&list);
  TRC_VEC_FOREACH (device, &store->devices)
    {
      const char *name = trc_say_name (self, (*device)->name);
      const TrcDialect *dialect = (*device)->host->dialect;
      g_autofree char *model = dialect->dup_model != NULL ? dialect->dup_model (*device) : NULL;

      if ((*device)->n_events == 0)
        continue;
      if (model != NULL)
        name = trc_say (self, "%s (%s)", name, trc_say_name (self, model));
      list_add (&list, name);
    }
  list_finish (&list, self, "devices", _ ("Devices"));
}

static void
add_versions (TrcSentences *self, const TrcStore *store)
{
  List list;

  list_init (&list);
  TRC_VEC_FOREACH (device, &store->devices)
    {
      const TrcDialect *dialect = (*device)->host->dialect;
      g_auto (GStrv) versions = NULL;

      if (dialect->list_versions == NULL)
        continue;

      versions = dialect->list_versions (*device);
      for (gsize i = 0; versions[i] != NULL; i++)
        list_add (&list, trc_say_name (self, versions[i]));
    }
  list_finish (&list, self, "versions", _ ("Versions"));
}

TrcTable *
trc_headlines_describe_capture (const TrcStore *store, GError **error)
{
  TrcSentences sentences;

  trc_sentences_init (&sentences);
  add_time (&sentences, store);
  add_hosts (&sentences, store);
  add_devices (&sentences, store);
  add_versions (&sentences, store);
  if (store->hosts->len > 1)
    trc_sentences_add (
        &sentences,
        &(TrcSentence){
            .key = "clocks",
            .title = _ ("Clocks"),
            .detail =
                _ ("Hosts are lined up by wall clock alone, which can differ by milliseconds"),
        });
  return trc_sentences_finish (&sentences, error);
}
