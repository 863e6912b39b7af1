/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

#include "query/events/trc-totals.h"

G_STATIC_ASSERT ((int) TRACERY_GROUPING_SCOPE == TRC_BY_SCOPE &&
                 (int) TRACERY_GROUPING_LINE == TRC_BY_LINE &&
                 (int) TRACERY_GROUPING_CATEGORY == TRC_BY_CATEGORY);

/* clang-format off */
G_DEFINE_ENUM_TYPE (TraceryGrouping, tracery_grouping,
                    G_DEFINE_ENUM_VALUE (TRACERY_GROUPING_NAME, "name"),
                    G_DEFINE_ENUM_VALUE (TRACERY_GROUPING_SCOPE, "scope"),
                    G_DEFINE_ENUM_VALUE (TRACERY_GROUPING_LINE, "line"),
                    G_DEFINE_ENUM_VALUE (TRACERY_GROUPING_CATEGORY, "category"))
/* clang-format on */

/**
 * tracery_document_compute_totals:
 * @self: a document
 * @by: what to group by
 * @filter: (nullable): what to include, or %NULL for everything
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Adds up events, clipped to the filter's range, with the largest total first.
 *
 * By name it covers every recorded event. Otherwise it covers ops, each with
 * its self time.
 *
 * Returns: (transfer full): `name`, `count`, `total_ps`, `self_ps`, `share`,
 *   `mean_ps`, `min_ps` and `max_ps`; by line, also `file` and `line`
 */
TraceryTable *
tracery_document_compute_totals (TraceryDocument *self,
                                 TraceryGrouping by,
                                 TraceryFilter *filter,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_return_val_if_fail (TRACERY_IS_DOCUMENT (self) && (guint) by <= TRACERY_GROUPING_CATEGORY,
                        NULL);

  return trc_table_wrap (trc_totals_compute (trc_document_get_model (self), (TrcGrouping) by,
                                             trc_filter_get (filter), cancellable, error));
}

/**
 * tracery_document_compute_kernel_totals:
 * @self: a document
 * @filter: (nullable): what to include, or %NULL for everything
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Adds up GPU kernels, with a row for each way in which one was launched.
 *
 * Returns: (transfer full): the columns of
 *   [method@Tracery.Document.compute_totals], with `grid`, `block`,
 *   `registers` and `occupancy` as recorded
 */
TraceryTable *
tracery_document_compute_kernel_totals (TraceryDocument *self,
                                        TraceryFilter *filter,
                                        GCancellable *cancellable,
                                        GError **error)
{
  g_return_val_if_fail (TRACERY_IS_DOCUMENT (self), NULL);

  return trc_table_wrap (trc_totals_compute_kernels (trc_document_get_model (self),
                                                     trc_filter_get (filter), cancellable, error));
}

/**
 * tracery_document_measure_source_share:
 * @self: a document
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Works out how much of the ops' time has a source line outside a library.
 *
 * Returns: a share from 0 to 1, or -1 without ops or on an error
 */
double
tracery_document_measure_source_share (TraceryDocument *self,
                                       GCancellable *cancellable,
                                       GError **error)
{
  double share = -1;

  g_return_val_if_fail (TRACERY_IS_DOCUMENT (self), -1);

  trc_totals_measure_source_share (trc_document_get_model (self), &share, cancellable, error);
  return share;
}
