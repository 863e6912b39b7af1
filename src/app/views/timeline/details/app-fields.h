/* SPDX-License-Identifier: MIT */

#pragma once

#include <tracery.h>

typedef struct
{
  char *label; /* both are printable, and short enough to lay out */
  char *value;
  gboolean is_long; /* wants the whole width */
} AppField;

/* What there is to say of an event. */
typedef struct
{
  /* Lists of AppField. */
  GArray *facts;
  GArray *op;
  GArray *args;

  GString *text; /* all of them, in full */
} AppFields;

AppFields *app_fields_new (void);
void app_fields_free (gpointer fields);

/* Reads the file. On an error, `self` has what could be told without it. */
gboolean app_fields_read (AppFields *self, TraceryEvent *event, GError **error);
