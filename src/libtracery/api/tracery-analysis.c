/* SPDX-License-Identifier: MIT */

#include "trc-object.h"

#include "query/events/trc-totals.h"
#include "query/findings/trc-headlines.h"
#include "query/findings/trc-summary.h"
#include "query/relations/trc-relations.h"

/**
 * TraceryAnalysis:
 *
 * What takes a pass over every event of a document: steps, links, counters and
 * derived tracks.
 *
 * Like a document it never changes, and any thread may use it. The tables'
 * columns are defined in the manual's page on analysis.
 */
struct _TraceryAnalysis
{
  GObject parent_instance;
  TrcModel *model;
  GListModel *tracks;
};

G_DEFINE_FINAL_TYPE (TraceryAnalysis, tracery_analysis, G_TYPE_OBJECT)

static gpointer
make_track (TrcModel *model, gconstpointer data, guint position)
{
  return trc_track_new (model, model->analysis->tracks.data[position]);
}

static void
take_model (TraceryAnalysis *self, TrcModel *model)
{
  g_clear_object (&self->tracks);
  g_clear_pointer (&self->model, trc_model_unref);
  self->model = model;
  self->tracks =
      trc_list_new (TRACERY_TYPE_TRACK, model->analysis->tracks.len, make_track, model, NULL);
}

static void
tracery_analysis_finalize (GObject *object)
{
  TraceryAnalysis *self = TRACERY_ANALYSIS (object);

  g_object_unref (self->tracks);
  trc_model_unref (self->model);

  G_OBJECT_CLASS (tracery_analysis_parent_class)->finalize (object);
}

static void
tracery_analysis_class_init (TraceryAnalysisClass *klass)
{
  static const TrcProperty properties[] = {
    /**
     * TraceryAnalysis:tracks:
     *
     * The derived tracks.
     */
    TRC_OBJECT ("tracks", g_list_model_get_type, tracery_analysis_get_tracks),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = tracery_analysis_finalize;
  trc_class_install_getters (object_class, properties, G_N_ELEMENTS (properties));
}

static void
tracery_analysis_init (TraceryAnalysis *self)
{
  g_autoptr (TrcModel) empty = trc_model_new (NULL, NULL);

  take_model (self, trc_analyse (empty, NULL, NULL));
}

TrcModel *
trc_analysis_get_model (TraceryAnalysis *self)
{
  return self->model;
}

/**
 * tracery_analysis_new:
 * @document: a document
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Analyses a document on all cores, and blocks until that is done. The document
 * keeps the result, so later calls return at once.
 *
 * Returns: (transfer full): the analysis
 */
TraceryAnalysis *
tracery_analysis_new (TraceryDocument *document, GCancellable *cancellable, GError **error)
{
  TraceryAnalysis *self;
  TrcModel *model;

  g_return_val_if_fail (TRACERY_IS_DOCUMENT (document), NULL);

  if ((model = trc_analyse (trc_document_get_model (document), cancellable, error)) == NULL)
    return NULL;
  take_model (self = g_object_new (TRACERY_TYPE_ANALYSIS, NULL), model);
  return self;
}

/**
 * tracery_analysis_get_tracks:
 * @self: an analysis
 *
 * Gets the derived tracks, whose ids and whose events' ids follow on from the
 * recorded ones.
 *
 * Returns: (transfer none): a list of [class@Tracery.Track]
 */
GListModel *
tracery_analysis_get_tracks (TraceryAnalysis *self)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return self->tracks;
}

/**
 * tracery_analysis_get_event:
 * @self: an analysis
 * @id: an event's id
 *
 * Finds a recorded or derived event by its id.
 *
 * Returns: (transfer full) (nullable): the event
 */
TraceryEvent *
tracery_analysis_get_event (TraceryAnalysis *self, guint64 id)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_event_new (self->model, trc_model_find_event (self->model, id));
}

/**
 * tracery_analysis_find_events:
 * @self: an analysis
 * @filter: (nullable): what to include, or %NULL for everything
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Finds the recorded and derived events that a filter selects.
 *
 * Returns: (transfer full): the events
 */
TraceryEventSet *
tracery_analysis_find_events (TraceryAnalysis *self,
                              TraceryFilter *filter,
                              GCancellable *cancellable,
                              GError **error)
{
  g_autoptr (TrcHits) hits = NULL;

  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  hits = trc_hits_new (self->model, trc_filter_get (filter), cancellable, error);
  return hits != NULL ? trc_event_set_new (hits) : NULL;
}

/**
 * tracery_analysis_compute_totals:
 * @self: an analysis
 * @by: what to group by
 * @filter: (nullable): what to include, or %NULL for everything
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Does what [method@Tracery.Document.compute_totals] does, and also serves a
 * filter that selects only derived tracks.
 *
 * Returns: (transfer full): the table
 */
TraceryTable *
tracery_analysis_compute_totals (TraceryAnalysis *self,
                                 TraceryGrouping by,
                                 TraceryFilter *filter,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);
  g_return_val_if_fail ((guint) by <= TRACERY_GROUPING_CATEGORY, NULL);

  return trc_table_wrap (trc_totals_compute (self->model, (TrcGrouping) by, trc_filter_get (filter),
                                             cancellable, error));
}

/**
 * tracery_analysis_list_links:
 * @self: an analysis
 * @event: an event of the same document
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the events that one is linked with, at most 1000 for each of its
 * links.
 *
 * Returns: (transfer full): `name`, `host`, `device`, `track`, `start_ps`,
 *   `duration_ps` and `event_id` of the other event; `kind` (`launch`, `producer`,
 *   `tpu-launch` or `flow`); and `direction` (`in` or `out`)
 */
TraceryTable *
tracery_analysis_list_links (TraceryAnalysis *self,
                             TraceryEvent *event,
                             GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);
  g_return_val_if_fail (TRACERY_IS_EVENT (event), NULL);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return trc_table_wrap (
      trc_links_list (self->model, trc_model_find_event (self->model, tracery_event_get_id (event)),
                      cancellable, error));
}

/**
 * tracery_analysis_list_steps:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the steps, host by host.
 *
 * Returns: (transfer full): `name`, `number`, `host`, `start_ps`,
 *   `duration_ps`, `origin` (`annotated`, `stored`, `calls`, `inferred` or
 *   `named`), `median_ps`, `outlier`, `cause`, `cause_ps`, the `event_id` of its
 *   event, and `partial` for a last step that lacks the wait after the others
 */
TraceryTable *
tracery_analysis_list_steps (TraceryAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_table_wrap (trc_steps_list (self->model, cancellable, error));
}

/**
 * tracery_analysis_explain_step:
 * @self: an analysis
 * @step: a step's position in [method@Tracery.Analysis.list_steps]
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Compares a step with the median step, and lists first what grew most.
 *
 * Returns: (transfer full): `name`, `before`, `after` and `change`, in
 *   picoseconds of self time
 */
TraceryTable *
tracery_analysis_explain_step (TraceryAnalysis *self,
                               guint step,
                               GCancellable *cancellable,
                               GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_table_wrap (trc_summary_explain_step (self->model, step, cancellable, error));
}

/**
 * tracery_analysis_list_splits:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists how each device spent each step or, without steps, its whole active
 * time.
 *
 * Returns: (transfer full): `host`, `device`, the step's `name` and
 *   `number`, `start_ps`, and `duration_ps`, which is the sum of
 *   `compute_ps`, `communication_ps`, `transfer_ps` and `idle_ps`; and
 *   `hidden_communication_ps`
 */
TraceryTable *
tracery_analysis_list_splits (TraceryAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_table_wrap (trc_summary_list_splits (self->model, cancellable, error));
}

/**
 * tracery_analysis_list_devices:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Adds up [method@Tracery.Analysis.list_splits] for each device. Where steps
 * overlap, each instant counts once.
 *
 * Returns: (transfer full): the same figures, with `lag`, `straggler`, and
 *   `outside_ps` for work that lies in no step
 */
TraceryTable *
tracery_analysis_list_devices (TraceryAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return trc_table_wrap (trc_summary_list_devices (self->model, error));
}

/**
 * tracery_analysis_list_gaps:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the twenty longest stretches in which a device ran no op.
 *
 * Returns: (transfer full): `host`, `device`, `start_ps` and `duration_ps`,
 *   with the `name` and `event_id` of what the host was doing
 */
TraceryTable *
tracery_analysis_list_gaps (TraceryAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_table_wrap (trc_summary_list_gaps (self->model, cancellable, error));
}

/**
 * tracery_analysis_list_compilations:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the compilations that happened during the capture.
 *
 * Returns: (transfer full): `name`, `host`, `device`, `track`, `start_ps`,
 *   `duration_ps` and `event_id`
 */
TraceryTable *
tracery_analysis_list_compilations (TraceryAnalysis *self,
                                    GCancellable *cancellable,
                                    GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_table_wrap (trc_summary_list_compilations (self->model, cancellable, error));
}

/**
 * tracery_analysis_list_counters:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the counters: each allocator's memory, and the series of `_counters_`
 * tracks.
 *
 * Returns: (transfer full): `name`, `host`, `device`, `unit`, `memory`,
 *   `n_samples`, `peak` and `peak_ps`
 */
TraceryTable *
tracery_analysis_list_counters (TraceryAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return trc_table_wrap (trc_counters_list (self->model, cancellable, error));
}

/**
 * tracery_analysis_list_allocations:
 * @self: an analysis
 * @counter: a memory counter's position in
 *   [method@Tracery.Analysis.list_counters]
 * @time: the moment, in picoseconds
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists the allocations that were live at a moment, largest first.
 *
 * Returns: (transfer full): `name`, `bytes`, `shape`, `start_ps` and `event_id`
 */
TraceryTable *
tracery_analysis_list_allocations (TraceryAnalysis *self,
                                   guint counter,
                                   gint64 time,
                                   GCancellable *cancellable,
                                   GError **error)
{
  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  return trc_table_wrap (
      trc_summary_list_allocations (self->model, counter, time, cancellable, error));
}

/**
 * tracery_analysis_list_notes:
 * @self: an analysis
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Lists where a figure rests on a guess, or covers only part of the work.
 *
 * Returns: (transfer full): the `topic` (`steps`, `devices` or `scopes`), a
 *   stable `key`, the `host` and `device` if it is about one, a translated
 *   `text`, and a printable `sentence` that puts those three together
 *
 * Since: 1.1
 */
TraceryTable *
tracery_analysis_list_notes (TraceryAnalysis *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcTable) notes = NULL;

  g_return_val_if_fail (TRACERY_IS_ANALYSIS (self), NULL);

  notes = trc_summary_list_notes (self->model, cancellable, error);
  if (notes == NULL)
    return NULL;
  return trc_table_wrap (trc_headlines_word_notes (notes, self->model->store, error));
}
