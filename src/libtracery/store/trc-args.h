/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-limits.h"
#include "base/trc-memory.h"

/* Numbers the arguments that mean something. These shape the timeline, so the formats read them.
 * A dialect numbers its own from TRC_KEY_FIRST_OF_DIALECT. */
enum
{
  TRC_KEY_OTHER,
  TRC_KEY_ASYNC,
  TRC_KEY_LONG_NAME,
  TRC_KEY_MIN_DURATION,
  TRC_KEY_SELF_DURATION,
  TRC_KEY_START_TIME,
  TRC_KEY_STEP_NAME,
  TRC_KEY_STOP_TIME,
  TRC_KEY_FIRST_OF_DIALECT,
  TRC_N_KEYS = 64,
};

typedef guint TrcKey;

#define TRC_KEY_BIT(key) (G_GUINT64_CONSTANT (1) << (key))

typedef enum
{
  TRC_ARG_EMPTY,
  TRC_ARG_INT,
  TRC_ARG_UINT,
  TRC_ARG_DOUBLE,
  TRC_ARG_TEXT,
  TRC_ARG_BYTES,
} TrcArgType;

/* Neither the name nor the text is terminated, nor known to be UTF-8. */
typedef struct
{
  const char *name;
  const char *text;
  union
  {
    gint64 integer;
    double real;
    gsize size;
  };
  guint32 name_size;
  guint8 key;
  guint8 type;
  guint8 is_interned; /* the text is in the store's pool */
} TrcArg;

/* In file order; of two with one name, the later counts. */
typedef struct
{
  TRC_VEC (TrcArg) list;
  gsize n_shared; /* so many at the start of the list are the kind's */
  guint64 present;
  guint32 position[TRC_N_KEYS];
} TrcArgs;

typedef struct
{
  const char *name;
  gsize size;
  TrcKey key;
} TrcKeyName;

#define TRC_KEY_NAME(name_, key_)                                                                  \
  {                                                                                                \
    .name = (name_), .size = sizeof (name_) - 1, .key = (key_)                                     \
  }

/* Looks through a list that ends with an entry without a name. */
TrcKey trc_key_find (const TrcKeyName *keys, const char *name, gsize size);

/* The last argument with a name, or NULL. For those that have no key. */
const TrcArg *trc_args_find_name (const TrcArgs *args, const char *name);
void trc_args_clear (TrcArgs *args);

/* Arguments refer to shared texts, so a few bytes of file can stand for gigabytes of copies. */
gboolean trc_args_check_size (const TrcArgs *args, GError **error);

static inline gsize
trc_arg_measure (const TrcArg *arg)
{
  return arg->name_size + (arg->type == TRC_ARG_TEXT ? MIN (arg->size, TRC_MAX_STRING) : 0);
}

/* A name does not fix a type, so these convert, from text too. Ids keep their 64 raw bits. */
gboolean trc_arg_to_integer (const TrcArg *arg, gint64 *value);
gboolean trc_arg_to_real (const TrcArg *arg, double *value);
char *trc_arg_to_text (const TrcArg *arg);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcArgs, trc_args_clear)

static inline void
trc_args_reset (TrcArgs *args)
{
  args->list.len = args->n_shared = 0;
  args->present = 0;
}

/* Adds the argument that was written in place, just past the end of the list. */
static inline void
trc_args_accept (TrcArgs *args)
{
  guint8 key = args->list.data[args->list.len].key;

  args->present |= TRC_KEY_BIT (key);
  args->position[key] = (guint32) args->list.len++;
}

static inline gboolean
trc_args_add (TrcArgs *args, const TrcArg *arg)
{
  if (!trc_vec_reserve (&args->list, args->list.len + 1))
    return FALSE;
  args->list.data[args->list.len] = *arg;
  trc_args_accept (args);
  return TRUE;
}

static inline const TrcArg *
trc_args_find (const TrcArgs *args, TrcKey key)
{
  return args->present & TRC_KEY_BIT (key) ? &args->list.data[args->position[key]] : NULL;
}

static inline gboolean
trc_args_get_integer (const TrcArgs *args, TrcKey key, gint64 *value)
{
  const TrcArg *arg = trc_args_find (args, key);

  if (arg == NULL)
    return FALSE;
  if (arg->type != TRC_ARG_INT && arg->type != TRC_ARG_UINT)
    return trc_arg_to_integer (arg, value);
  *value = arg->integer;
  return TRUE;
}

static inline gint64
trc_args_integer_or (const TrcArgs *args, TrcKey key, gint64 fallback)
{
  trc_args_get_integer (args, key, &fallback);
  return fallback;
}

/* NULL when the argument is absent. */
static inline char *
trc_args_dup_text (const TrcArgs *args, TrcKey key)
{
  const TrcArg *arg = trc_args_find (args, key);

  return arg != NULL ? trc_arg_to_text (arg) : NULL;
}

/* The same up to a size, for what is read from every event: each can refer to one huge text. */
static inline char *
trc_args_dup_start (const TrcArgs *args, TrcKey key, gsize max_size)
{
  const TrcArg *arg = trc_args_find (args, key);

  return arg != NULL && arg->type == TRC_ARG_TEXT
             ? g_utf8_make_valid (arg->text, (gssize) MIN (arg->size, max_size))
             : trc_args_dup_text (args, key);
}
