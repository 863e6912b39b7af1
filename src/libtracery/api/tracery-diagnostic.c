/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

/**
 * TraceryDiagnostic:
 *
 * Something odd that was met while loading, or a note that the recorder left.
 */
struct _TraceryDiagnostic
{
  GObject parent_instance;
  const char *name;
  char *message;
  guint64 count;
};

G_DEFINE_FINAL_TYPE (TraceryDiagnostic, tracery_diagnostic, G_TYPE_OBJECT)

static void
tracery_diagnostic_finalize (GObject *object)
{
  TraceryDiagnostic *self = TRACERY_DIAGNOSTIC (object);

  g_free (self->message);

  G_OBJECT_CLASS (tracery_diagnostic_parent_class)->finalize (object);
}

static void
tracery_diagnostic_class_init (TraceryDiagnosticClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryDiagnostic:name:
     *
     * A stable identifier, such as `truncated`.
     */
    TRC_VALUE ("name", STRING, tracery_diagnostic_get_name),
    /**
     * TraceryDiagnostic:message:
     *
     * A sentence for people.
     */
    TRC_VALUE ("message", STRING, tracery_diagnostic_get_message),
    /**
     * TraceryDiagnostic:count:
     *
     * How often it was met.
     */
    TRC_VALUE ("count", UINT64, tracery_diagnostic_get_count),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_diagnostic_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_diagnostic_init (TraceryDiagnostic *self)
{
  self->name = "";
}

TraceryDiagnostic *
trc_diagnostic_new (const TrcDiagnostic *diagnostic)
{
  TraceryDiagnostic *self = g_object_new (TRACERY_TYPE_DIAGNOSTIC, NULL);

  self->name = diagnostic->name;
  self->message = g_strdup (diagnostic->message);
  self->count = diagnostic->count;
  return self;
}

/**
 * tracery_diagnostic_get_name:
 * @self: a diagnostic
 *
 * Gets a stable identifier, such as `truncated`.
 *
 * Returns: the name
 */
const char *
tracery_diagnostic_get_name (TraceryDiagnostic *self)
{
  g_return_val_if_fail (TRACERY_IS_DIAGNOSTIC (self), NULL);

  return self->name;
}

/**
 * tracery_diagnostic_get_message:
 * @self: a diagnostic
 *
 * Gets a translated sentence, which may quote the file.
 *
 * Returns: the message
 */
const char *
tracery_diagnostic_get_message (TraceryDiagnostic *self)
{
  g_return_val_if_fail (TRACERY_IS_DIAGNOSTIC (self), NULL);

  return self->message != NULL ? self->message : "";
}

/**
 * tracery_diagnostic_get_count:
 * @self: a diagnostic
 *
 * Gets how often it was met.
 *
 * Returns: the count
 */
guint64
tracery_diagnostic_get_count (TraceryDiagnostic *self)
{
  g_return_val_if_fail (TRACERY_IS_DIAGNOSTIC (self), 0);

  return self->count;
}
