/* SPDX-License-Identifier: MIT */

/* The search and the highlight, both of which dim all other events. */

#include "app-timeline-private.h"

#include "core/app-text.h"
#include "core/app-view.h"

#include <glib/gi18n.h>

/* "#42" is an event's id. So is "42", unless a name has it. */
static gboolean
get_searched_id (AppTimeline *self, guint64 *id)
{
  const char *text = app_session_get_search (self->session);

  if (*text == '#')
    return g_ascii_string_to_unsigned (text + 1, 10, 0, G_MAXUINT64, id, NULL);
  return self->hits.events != NULL && tracery_event_set_get_n_events (self->hits.events) == 0 &&
         g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, id, NULL);
}

static char *
summarize (AppTimeline *self)
{
  TraceryEvent *event = app_session_get_event (self->session);
  g_autofree char *count = NULL;
  g_autofree char *place = NULL;
  guint64 id, n_hits;
  gint64 rank;

  if (get_searched_id (self, &id))
    {
      g_autoptr (TraceryEvent) found = app_session_find_event (self->session, id);

      return g_strdup (found != NULL ? _ ("Enter goes to this event") : _ ("No event has this id"));
    }
  if (self->hits.events == NULL)
    return g_strdup ("");
  if ((n_hits = tracery_event_set_get_n_events (self->hits.events)) == 0)
    return g_strdup (_ ("No matches"));

  count = app_format_count (n_hits);
  if (event == NULL || (rank = tracery_event_set_get_rank (self->hits.events, event)) < 0)
    return g_strdup_printf (ngettext ("%s match", "%s matches", n_hits), count);
  place = app_format_count ((guint64) rank + 1);
  /* Translators: which search match is selected, and how many there are. */
  return g_strdup_printf (_ ("%s of %s"), place, count);
}

static void
update_summary (AppTimeline *self)
{
  g_autofree char *summary = NULL;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  summary = summarize (self);
  g_object_set (self->session, "search-summary", summary, NULL);
}

static void
show_emphasis (AppTimeline *self)
{
  gboolean shows_highlight = self->highlight.events != NULL && self->highlight_is_newer;
  guint64 id;

  tracery_timeline_set_highlight (self->drawing, shows_highlight || self->hits.events == NULL ||
                                                         get_searched_id (self, &id)
                                                     ? self->highlight.events
                                                     : self->hits.events);
  update_summary (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_found (gpointer owner, gpointer events, const AppInput *input, const GError *error)
{
  AppTimeline *self = owner;
  Emphasis *emphasis = input->data;

  g_set_object (&emphasis->events, events);
  show_emphasis (self);
  if (error != NULL)
    app_show_toast (owner, error->message);
  else if (emphasis == &self->hits && self->pending_step != 0)
    app_timeline_step_search (self, self->pending_step > 0);
}

static void
emphasize (AppTimeline *self, Emphasis *emphasis, TraceryFilter *filter)
{
  if (filter != NULL && self->document != NULL)
    {
      app_job_start (&emphasis->job, self, app_find_events, on_found,
                     &(AppInput){ .document = self->document,
                                  .analysis = app_session_get_analysis (self->session),
                                  .filter = filter,
                                  .data = emphasis });
      return;
    }
  app_job_cancel (&emphasis->job);
  g_clear_object (&emphasis->events);
  show_emphasis (self);
}

static void
search (AppTimeline *self)
{
  const char *text = app_session_get_search (self->session);
  g_autoptr (TraceryFilter) filter =
      *text != '\0' ? g_object_new (TRACERY_TYPE_FILTER, "text", text, NULL) : NULL;

  emphasize (self, &self->hits, filter);
}

static void
follow_search (AppTimeline *self)
{
  self->highlight_is_newer = FALSE;
  self->pending_step = 0;
  search (self);
}

static void
follow_highlight (AppTimeline *self)
{
  self->highlight_is_newer = TRUE;
  emphasize (self, &self->highlight, app_session_get_highlight (self->session));
}

void
app_timeline_step_search (AppTimeline *self, gboolean forward)
{
  TrcRange range = app_timeline_get_range (self);
  g_autoptr (TraceryEvent) next = NULL;
  guint64 id = TRC_NO_EVENT;

  self->pending_step = !app_job_is_running (&self->hits.job) ? 0 : forward ? 1 : -1;
  if (self->pending_step != 0 || self->hits.events == NULL)
    return;
  if (!get_searched_id (self, &id) &&
      (next = tracery_event_set_find_adjacent (
           self->hits.events, app_session_get_event (self->session),
           forward ? range.start_ps : range.end_ps, forward)) != NULL)
    id = tracery_event_get_id (next);
  if (!app_timeline_select (self, id, TRUE))
    gtk_widget_error_bell (GTK_WIDGET (self));
}

void
app_timeline_stop_search (AppTimeline *self)
{
  app_job_cancel (&self->hits.job);
  app_job_cancel (&self->highlight.job);
  g_clear_object (&self->hits.events);
  g_clear_object (&self->highlight.events);
}

void
app_timeline_restart_search (AppTimeline *self)
{
  app_timeline_stop_search (self);
  search (self);
  emphasize (self, &self->highlight, app_session_get_highlight (self->session));
}

void
app_timeline_watch_search (AppTimeline *self)
{
  app_view_watch (self, self->session, "search", G_CALLBACK (follow_search));
  app_view_watch (self, self->session, "analysis", G_CALLBACK (search));
  app_view_watch (self, self->session, "highlight", G_CALLBACK (follow_highlight));
  app_view_watch (self, self->session, "event", G_CALLBACK (update_summary));
  g_signal_connect_after (self, "map", G_CALLBACK (update_summary), NULL);
}
