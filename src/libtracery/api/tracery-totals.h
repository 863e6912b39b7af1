/* SPDX-License-Identifier: MIT */

#pragma once

#include "tracery-types.h"

G_BEGIN_DECLS

TRACERY_API
TraceryTable *tracery_document_compute_totals (TraceryDocument *self,
                                               TraceryGrouping by,
                                               TraceryFilter *filter,
                                               GCancellable *cancellable,
                                               GError **error);
TRACERY_API
TraceryTable *tracery_document_compute_kernel_totals (TraceryDocument *self,
                                                      TraceryFilter *filter,
                                                      GCancellable *cancellable,
                                                      GError **error);
TRACERY_API
double tracery_document_measure_source_share (TraceryDocument *self,
                                              GCancellable *cancellable,
                                              GError **error);

G_END_DECLS
