/* SPDX-License-Identifier: MIT */

#pragma once

#include "base/trc-sort.h"
#include "store/trc-reader.h"
#include "trc-model.h"

typedef struct _TrcOps TrcOps;

/* What a host's file says about its programs and functions. */
typedef struct
{
  gboolean has_directory;
  TrcIndex program_ids;
  TRC_VEC (struct TrcProgramEntry {
    const TrcDevice *device;
    guint32 kind;
    gboolean is_decoded;
    TrcProgram *program;
  }) programs;
  GHashTable *paths; /* from a base name to the one path in the programs that has it, or to NULL */
  GHashTable *functions; /* from the id of a TensorFlow function's run to its name */
} TrcHostCatalog;

/* Tables that are made when first needed, and only once. Nothing that was handed
 * out is changed afterwards, so only the making needs the locks. */
struct _TrcCatalog
{
  GMutex lock;
  TRC_VEC (TrcHostCatalog) hosts;
  TrcSortItems op_stacks;  /* places in the debug store's list, by node name */
  TrcSortItems executions; /* the same, by time */
  gboolean has_op_stacks;

  GMutex ops_lock; /* held for a whole scan */
  TrcOps *ops;
};

TrcCatalog *trc_catalog_new (void);
TrcCatalog *trc_catalog_ref (TrcCatalog *catalog);
void trc_catalog_unref (TrcCatalog *catalog);

/* Call with the lock held. NULL when memory runs out. */
TrcHostCatalog *trc_catalog_get_host (const TrcModel *model, const TrcHost *host);

/* `program` is NULL when the file does not hold it. */
gboolean trc_catalog_find_program (const TrcModel *model,
                                   const TrcHost *host,
                                   guint64 id,
                                   const TrcProgram **program,
                                   GError **error);

/* The Python tracer records base names. Gives the full path if the programs know just one; else
 * NULL. */
const char *
trc_catalog_complete_path (const TrcModel *model, const TrcHost *host, const char *base_name);
