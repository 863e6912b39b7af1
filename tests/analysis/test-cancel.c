/* SPDX-License-Identifier: MIT */

/* Callers that share one analysis. The linker leads the library's reads through a gate, which
 * holds the first caller in the middle of its work for as long as a test likes. */

#include "test-util.h"

#include <unistd.h>

/* Only a failing test waits this long. */
#define PATIENCE_US (20 * G_TIME_SPAN_SECOND)
#define N_STEPS 4

static struct
{
  GMutex lock;
  GCond changed;
  gboolean closed;
  gboolean reached;
} gate;

typedef struct
{
  TraceryDocument *document;
  GCancellable *cancellable;
  GThread *thread;
  GError *error;
  guint n_steps;
} Caller;

ssize_t real_pread (int fd, void *buffer, size_t size, off_t offset) __asm__("__real_pread64");
ssize_t gated_pread (int fd, void *buffer, size_t size, off_t offset) __asm__("__wrap_pread64");

/* With the lock held. */
static void
wait_until (const gboolean *flag, gboolean value)
{
  gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US;

  while (*flag != value)
    g_assert_true (g_cond_wait_until (&gate.changed, &gate.lock, deadline_us));
}

ssize_t
gated_pread (int fd, void *buffer, size_t size, off_t offset)
{
  g_mutex_lock (&gate.lock);
  gate.reached = TRUE;
  g_cond_broadcast (&gate.changed);
  wait_until (&gate.closed, FALSE);
  g_mutex_unlock (&gate.lock);

  return real_pread (fd, buffer, size, offset);
}

static void
set_gate (gboolean closed)
{
  g_mutex_lock (&gate.lock);
  gate.closed = closed;
  gate.reached = FALSE;
  g_cond_broadcast (&gate.changed);
  g_mutex_unlock (&gate.lock);
}

static gpointer
count_steps (gpointer data)
{
  Caller *self = data;
  g_autoptr (TraceryAnalysis) analysis = NULL;
  g_autoptr (TraceryTable) steps = NULL;

  analysis = tracery_analysis_new (self->document, self->cancellable, &self->error);
  if (analysis == NULL)
    return NULL;

  steps = tracery_analysis_list_steps (analysis, self->cancellable, &self->error);
  if (steps != NULL)
    self->n_steps = g_list_model_get_n_items (G_LIST_MODEL (steps));
  return NULL;
}

static void
start (Caller *self, TraceryDocument *document)
{
  *self = (Caller){ .document = document, .cancellable = g_cancellable_new () };
  self->thread = g_thread_new ("caller", count_steps, self);
}

static void
start_and_hold (Caller *self, TraceryDocument *document)
{
  set_gate (TRUE);
  start (self, document);
  g_mutex_lock (&gate.lock);
  wait_until (&gate.reached, TRUE);
  g_mutex_unlock (&gate.lock);
}

static void
expect_steps (Caller *self)
{
  g_thread_join (self->thread);
  g_assert_no_error (self->error);
  g_assert_cmpuint (self->n_steps, ==, N_STEPS);
  g_object_unref (self->cancellable);
}

static void
expect_cancelled (Caller *self)
{
  g_thread_join (self->thread);
  g_assert_error (self->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_error_free (self->error);
  g_object_unref (self->cancellable);
}

static TraceryDocument *
load (void)
{
  g_autofree char *path = test_data_path ("cases/async-cpu.xplane.pb");

  return test_load_path (path);
}

static void
test_a_cancelled_call_does_not_wait (void)
{
  g_autoptr (TraceryDocument) document = load ();
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  Caller first;

  g_cancellable_cancel (cancelled);
  start_and_hold (&first, document);

  g_assert_null (tracery_analysis_new (document, cancelled, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);
  g_assert_null (tracery_document_query (document, "SELECT * FROM steps", cancelled, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);
  g_assert_null (
      tracery_document_compute_totals (document, TRACERY_GROUPING_SCOPE, NULL, cancelled, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  set_gate (FALSE);
  expect_steps (&first);
}

/* Lets a caller get as far as it can. The tests hold whether it does or not. */
static void
let_others_run (void)
{
  g_usleep (20 * G_TIME_SPAN_MILLISECOND);
}

static void
test_waiting_can_be_cancelled (void)
{
  g_autoptr (TraceryDocument) document = load ();
  Caller first;
  Caller second;

  start_and_hold (&first, document);
  start (&second, document);
  let_others_run ();
  g_cancellable_cancel (second.cancellable);
  expect_cancelled (&second);

  set_gate (FALSE);
  expect_steps (&first);
}

static void
test_another_caller_takes_over (void)
{
  g_autoptr (TraceryDocument) document = load ();
  Caller first;
  Caller second;

  start_and_hold (&first, document);
  start (&second, document);
  let_others_run ();
  g_cancellable_cancel (first.cancellable);
  set_gate (FALSE);

  expect_cancelled (&first);
  expect_steps (&second);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cancel/a-cancelled-call-does-not-wait", test_a_cancelled_call_does_not_wait);
  g_test_add_func ("/cancel/waiting-can-be-cancelled", test_waiting_can_be_cancelled);
  g_test_add_func ("/cancel/another-caller-takes-over", test_another_caller_takes_over);
  return g_test_run ();
}
