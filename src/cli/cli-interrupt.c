/* SPDX-License-Identifier: MIT */

/* Turns the signals that end a program into a cancellation, for as long as a file is half written.
 * The work runs on the main thread, so another one has to listen. */

#include "cli.h"

#include <glib-unix.h>

static const int signal_numbers[] = { SIGHUP, SIGINT, SIGTERM };

typedef struct
{
  CliInterrupt *interrupt;
  int number;
} Watch;

struct _CliInterrupt
{
  GCancellable *cancellable;
  GMainContext *context;
  GThread *listener;
  Watch watches[G_N_ELEMENTS (signal_numbers)];
  int caught; /* the signal's number, or 0 */
  gboolean is_over;
};

static gboolean
on_signal (gpointer data)
{
  const Watch *watch = data;

  watch->interrupt->caught = watch->number;
  g_cancellable_cancel (watch->interrupt->cancellable);
  return G_SOURCE_CONTINUE;
}

static gpointer
listen_for_signals (gpointer data)
{
  CliInterrupt *self = data;

  while (!g_atomic_int_get (&self->is_over))
    g_main_context_iteration (self->context, TRUE);
  return NULL;
}

/* As under nohup. */
static gboolean
is_ignored (int number)
{
  struct sigaction action;

  return sigaction (number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

CliInterrupt *
cli_interrupt_begin (GCancellable *cancellable)
{
  CliInterrupt *self = g_new0 (CliInterrupt, 1);

  self->cancellable = cancellable;
  self->context = g_main_context_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (signal_numbers); i++)
    {
      g_autoptr (GSource) source = NULL;

      if (is_ignored (signal_numbers[i]))
        continue;
      self->watches[i] = (Watch){ .interrupt = self, .number = signal_numbers[i] };
      source = g_unix_signal_source_new (signal_numbers[i]);
      g_source_set_callback (source, on_signal, &self->watches[i], NULL);
      g_source_attach (source, self->context);
    }
  self->listener = g_thread_new ("signals", listen_for_signals, self);
  return self;
}

void
cli_interrupt_end (CliInterrupt *self)
{
  int caught;

  g_atomic_int_set (&self->is_over, TRUE);
  g_main_context_wakeup (self->context);
  g_thread_join (self->listener);
  g_main_context_unref (self->context);
  caught = self->caught;
  g_free (self);

  /* A shell stops its script only if the signal itself ended the program. */
  if (caught != 0)
    {
      (void) signal (caught, SIG_DFL);
      (void) raise (caught);
    }
}
