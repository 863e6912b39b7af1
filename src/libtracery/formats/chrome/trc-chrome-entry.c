/* SPDX-License-Identifier: MIT */

/* Reads one entry, and finds its form. */

#include "trc-chrome-private.h"

/* Enough for the longest key that is read, with every letter escaped. */
#define MAX_KEY_SIZE 30

static TrcPhase
read_phase (TrcJsonValue value)
{
  if (value.type == TRC_JSON_NULL)
    return TRC_PHASE_NONE;

  switch (value.size == 1 ? *value.text : '\0')
    {
    case 'X':
      return TRC_PHASE_COMPLETE;
    case 'i':
    case 'I':
    case 'R':
      return TRC_PHASE_INSTANT;
    case 'n':
      return TRC_PHASE_ASYNC_INSTANT;
    case 'B':
      return TRC_PHASE_BEGIN;
    case 'E':
      return TRC_PHASE_END;
    case 'b':
    case 'S':
      return TRC_PHASE_ASYNC_BEGIN;
    case 'e':
    case 'F':
      return TRC_PHASE_ASYNC_END;
    case 's':
      return TRC_PHASE_FLOW_START;
    case 't':
      return TRC_PHASE_FLOW_STEP;
    case 'f':
      return TRC_PHASE_FLOW_FINISH;
    case 'C':
      return TRC_PHASE_COUNTER;
    case 'M':
      return TRC_PHASE_METADATA;
    default:
      return TRC_PHASE_UNSUPPORTED;
    }
}

static void
take_scoped_id (TrcChromeEntry *entry, TrcJsonValue ids)
{
  TrcJsonValue local = trc_json_find_member (&ids, "local");
  TrcJsonValue global = trc_json_find_member (&ids, "global");

  entry->has_global_id = global.type != TRC_JSON_ABSENT;
  if (entry->has_global_id)
    entry->texts[TRC_TEXT_ID] = global;
  else if (local.type != TRC_JSON_ABSENT)
    entry->texts[TRC_TEXT_ID] = local;
}

/* A null is as good as no member. */
TRC_JSON_INLINE void
take (TrcJsonValue *field, const TrcJsonValue *value)
{
  if (G_LIKELY (value->type != TRC_JSON_NULL))
    *field = *value;
}

/* A program that keeps all numbers as doubles writes 7 as 7.0. */
TRC_JSON_INLINE void
take_id (TrcJsonValue *field, const TrcJsonValue *value)
{
  take (field, value);
  if (value->type == TRC_JSON_NUMBER && value->size > 2 &&
      G_UNLIKELY (memcmp (value->text + value->size - 2, ".0", 2) == 0))
    field->size -= 2;
}

TRC_JSON_INLINE void
take_member (TrcChromeEntry *entry, const TrcJsonValue *key, const TrcJsonValue *value)
{
  if (trc_json_equals (key, "ph"))
    entry->phase = read_phase (*value);
  else if (trc_json_equals (key, "ts"))
    take (&entry->time, value);
  else if (trc_json_equals (key, "id"))
    take_id (&entry->texts[TRC_TEXT_ID], value);
  else if (trc_json_equals (key, "bp"))
    entry->binds_to_enclosing = trc_json_equals (value, "e");
  else if (trc_json_equals (key, "cat"))
    take (&entry->texts[TRC_TEXT_CATEGORY], value);
  else if (trc_json_equals (key, "pid"))
    take_id (&entry->texts[TRC_TEXT_PID], value);
  else if (trc_json_equals (key, "tid"))
    take_id (&entry->texts[TRC_TEXT_TID], value);
  else if (trc_json_equals (key, "dur"))
    take (&entry->duration, value);
  else if (trc_json_equals (key, "id2"))
    take_scoped_id (entry, *value);
  else if (trc_json_equals (key, "name"))
    take (&entry->texts[TRC_TEXT_NAME], value);
  else if (trc_json_equals (key, "args"))
    take (&entry->args, value);
  else if (trc_json_equals (key, "async"))
    entry->is_async = trc_json_equals (value, "true");
  else if (trc_json_equals (key, "kind") && entry->phase == TRC_PHASE_COMPLETE)
    {
      take (&entry->texts[TRC_TEXT_ID], value);
      entry->has_kind = TRUE;
    }
}

gboolean
trc_chrome_read_entry (TrcJson *cursor, TrcChromeEntry *entry)
{
  static const TrcJsonValue nothing = { .text = "" };
  static const TrcJsonValue zero = { .text = "0", .size = 1 };
  TrcJson json = *cursor;
  TrcJsonValue key, value;
  char plain_key[MAX_KEY_SIZE];

  entry->texts[TRC_TEXT_NAME] = nothing;
  entry->texts[TRC_TEXT_CATEGORY] = nothing;
  entry->texts[TRC_TEXT_PID] = zero;
  entry->texts[TRC_TEXT_TID] = zero;
  entry->texts[TRC_TEXT_ID] = nothing;
  entry->time = nothing;
  entry->duration = zero;
  entry->args = nothing;
  entry->phase = TRC_PHASE_NONE;
  entry->has_global_id = FALSE;
  entry->binds_to_enclosing = FALSE;
  entry->is_async = FALSE;
  entry->has_kind = FALSE;

  trc_json_enter (&json, '{');
  while (trc_json_next_member (&json, &key) && trc_json_read (&json, &value))
    {
      if (G_UNLIKELY (key.has_escapes) && key.size <= MAX_KEY_SIZE)
        {
          key.size = trc_json_unescape (key.text, key.size, plain_key);
          key.text = plain_key;
        }
      take_member (entry, &key, &value);
    }
  *cursor = json;
  return json.state == TRC_JSON_GOOD;
}

TRC_JSON_INLINE guint64
load_word (const char *text)
{
  guint64 word;

  memcpy (&word, text, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* Every byte of a text of less than eight. */
TRC_JSON_INLINE guint64
load_short (const char *text, gsize size)
{
  guint32 head, tail;

  if (size == 0)
    return 0;
  if (size < sizeof head)
    return (guchar) text[0] | (guint) (guchar) text[size / 2] << 8 |
           (guint) (guchar) text[size - 1] << 16;

  memcpy (&head, text, sizeof head);
  memcpy (&tail, text + size - sizeof tail, sizeof tail);
  return trc_pair (GUINT32_FROM_LE (head), GUINT32_FROM_LE (tail));
}

TRC_JSON_INLINE guint64
stir (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

TRC_JSON_INLINE guint64
hash_text (guint64 hash, const char *text, gsize size)
{
  if (size < 8)
    return stir (hash, load_short (text, size)) + size;

  for (gsize i = 0; i + 8 < size; i += 8)
    hash = stir (hash, load_word (text + i));
  return stir (hash, load_word (text + size - 8)) + size;
}

TRC_JSON_INLINE gboolean
is_same_text (const char *first, const char *second, gsize size)
{
  if (size < 8)
    return load_short (first, size) == load_short (second, size);
  if (size <= 16)
    return load_word (first) == load_word (second) &&
           load_word (first + size - 8) == load_word (second + size - 8);
  return memcmp (first, second, size) == 0;
}

guint64
trc_chrome_hash_id (const TrcJsonValue *id)
{
  guint64 hash = trc_mix (id->size);
  gsize done = 0;

  for (; id->size - done >= 8; done += 8)
    hash = trc_mix (hash ^ load_word (id->text + done));
  return trc_mix (hash ^ load_short (id->text + done, id->size - done));
}

static guint
count_texts (const TrcChromeEntry *entry)
{
  return entry->phase == TRC_PHASE_COUNTER || entry->has_kind ? TRC_N_TEXTS : TRC_TEXT_ID;
}

static gboolean
has_form (const TrcChromeForms *forms, const TrcChromeEntry *entry, const TrcChromeForm *form)
{
  const char *text = forms->bytes.data + form->first_byte;

  if (form->phase != entry->phase || form->has_global_id != entry->has_global_id ||
      form->binds_to_enclosing != entry->binds_to_enclosing || form->is_async != entry->is_async)
    return FALSE;
  if (count_texts (entry) == TRC_TEXT_ID && form->sizes[TRC_TEXT_ID] != 0)
    return FALSE;

  for (guint i = 0; i < count_texts (entry); i++)
    {
      if (form->sizes[i] != entry->texts[i].size ||
          !is_same_text (text, entry->texts[i].text, form->sizes[i]))
        return FALSE;
      text += form->sizes[i];
    }
  return TRUE;
}

static guint32
insert_form (TrcChromeForms *forms, const TrcChromeEntry *entry, guint64 hash)
{
  TrcChromeForm form = {
    .first_byte = forms->bytes.len,
    .phase = (guint8) entry->phase,
    .has_global_id = (guint8) entry->has_global_id,
    .binds_to_enclosing = (guint8) entry->binds_to_enclosing,
    .is_async = (guint8) entry->is_async,
  };

  for (guint i = 0; i < count_texts (entry); i++)
    {
      const TrcJsonValue *text = &entry->texts[i];

      if (!trc_vec_reserve (&forms->bytes, forms->bytes.len + text->size + 1))
        return TRC_NONE;
      memcpy (forms->bytes.data + forms->bytes.len, text->text, text->size);
      forms->bytes.len += text->size;
      form.sizes[i] = (guint32) text->size;
    }
  if (!trc_vec_push (&forms->list, form))
    return TRC_NONE;
  return trc_index_insert (&forms->hashes, hash);
}

guint32
trc_chrome_forms_add (TrcChromeForms *forms, const TrcChromeEntry *entry)
{
  guint64 hash = forms->seed * (entry->phase + 1);

  for (guint i = 0; i < count_texts (entry); i++)
    hash = hash_text (hash, entry->texts[i].text, entry->texts[i].size);

  /* Forms whose hashes collide take the following values. */
  for (;; hash++)
    {
      guint32 number = trc_index_find (&forms->hashes, hash);

      if (number == TRC_NONE)
        return insert_form (forms, entry, hash);
      if (has_form (forms, entry, &forms->list.data[number]))
        return number;
    }
}

void
trc_chrome_forms_clear (TrcChromeForms *forms)
{
  trc_index_clear (&forms->hashes);
  trc_vec_clear (&forms->list);
  trc_vec_clear (&forms->bytes);
}
