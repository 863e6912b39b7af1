/* SPDX-License-Identifier: MIT */

/* Loading: progress, cancellation, damage at every byte, and files that change while open. */

#include "test-util.h"
#include "test-xspace.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* Event i starts at 10 i, and has the argument n = i + `bias`. */
static GBytes *
build_capture (guint n_events, gint64 bias)
{
  g_autoptr (TestXSpace) space = test_xspace_new ();

  test_xspace_plane (space, "/host:CPU");
  test_xspace_line (space, "main", 0);
  for (guint i = 0; i < n_events; i++)
    {
      test_xspace_event (space, "op", (gint64) i * 10, 5);
      test_xspace_stat_int (space, "n", i + bias);
    }
  return test_xspace_to_bytes (space);
}

static TraceryLoader *
new_loader (guint n_events)
{
  g_autoptr (GBytes) bytes = build_capture (n_events, 0);
  g_autofree char *path = test_write_file ("capture", bytes);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  TraceryLoader *loader = tracery_loader_new ();

  tracery_loader_add_file (loader, file);
  return loader;
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

static TraceryDocument *
wait_for (TraceryLoader *loader, GAsyncResult **result, GError **error)
{
  while (*result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return tracery_loader_load_finish (loader, *result, error);
}

static void
on_progress (TraceryLoader *loader, GParamSpec *pspec, double *last)
{
  g_assert_true (g_object_get_data (G_OBJECT (loader), "thread") == g_thread_self ());
  g_assert_cmpfloat (tracery_loader_get_progress (loader), >=, *last);
  *last = tracery_loader_get_progress (loader);
}

static void
test_async (void)
{
  g_autoptr (TraceryLoader) loader = new_loader (500000);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (TraceryDocument) document = NULL;
  double progress = 0;

  g_object_set_data (G_OBJECT (loader), "thread", g_thread_self ());
  g_signal_connect (loader, "notify::progress", G_CALLBACK (on_progress), &progress);
  tracery_loader_load_async (loader, NULL, keep_result, &result);
  g_assert_null (result);
  document = wait_for (loader, &result, NULL);
  g_assert_cmpuint (tracery_document_get_n_events (document), ==, 500000);
  g_assert_cmpfloat (progress, ==, 1);
}

static void
test_cancel (void)
{
  g_autoptr (TraceryLoader) loader = new_loader (500000);
  g_autoptr (TraceryDocument) document = NULL;

  /* The delays make the cancellation fall into different stages. */
  for (gulong delay_us = 0; delay_us < 30000; delay_us += 1000 + delay_us / 4)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GAsyncResult) result = NULL;
      g_autoptr (GError) error = NULL;

      tracery_loader_load_async (loader, cancellable, keep_result, &result);
      g_usleep (delay_us);
      g_cancellable_cancel (cancellable);
      g_assert_null (wait_for (loader, &result, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
      g_clear_error (&error);

      g_assert_null (tracery_loader_load (loader, cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
  document = tracery_loader_load (loader, NULL, NULL);
  g_assert_cmpuint (tracery_document_get_n_events (document), ==, 500000);
}

static void
test_nothing_to_open (void)
{
  g_autoptr (TraceryLoader) loader = tracery_loader_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (tracery_loader_load (loader, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT);
}

static gboolean
has_diagnostic (TraceryDocument *document, const char *name)
{
  GListModel *diagnostics = tracery_document_get_diagnostics (document);

  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (TraceryDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);

      if (g_str_equal (tracery_diagnostic_get_name (diagnostic), name))
        return TRUE;
    }
  return FALSE;
}

static void
test_cut_at_every_byte (void)
{
  g_autoptr (GBytes) whole = build_capture (100, 0);
  guint64 n_before = 0;

  for (gsize size = 1; size < g_bytes_get_size (whole); size++)
    {
      g_autoptr (GBytes) bytes = g_bytes_new (g_bytes_get_data (whole, NULL), size);
      g_autoptr (GError) error = NULL;
      g_autoptr (TraceryDocument) document = test_load_bytes (bytes, &error);
      guint64 count = document != NULL ? tracery_document_get_n_events (document) : 0;

      g_assert_true (count == n_before || count == n_before + 1);
      g_assert_true (count > 0 ? has_diagnostic (document, "truncated") : error != NULL);
      if (count > 0)
        g_assert_cmpint (tracery_document_get_end (document), ==, (gint64) count * 10 - 5);
      n_before = count;
    }
  g_assert_cmpuint (n_before, ==, 100);
}

/* A byte of a value can change unnoticed, but events must not vanish unnoticed. */
static void
test_every_byte_corrupted (void)
{
  static const guint8 replacements[] = { 0x00, 0x7f, 0xff };
  g_autoptr (GBytes) whole = build_capture (60, 0);
  gsize size = g_bytes_get_size (whole);

  for (gsize at = 0; at < size * G_N_ELEMENTS (replacements); at++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (whole, NULL), size);
      g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
      g_autoptr (TraceryDocument) document = NULL;
      g_autoptr (GError) error = NULL;

      data[at % size] = replacements[at / size];
      if ((document = test_load_bytes (bytes, &error)) == NULL)
        {
          g_assert_true (g_str_has_prefix (error->message, "fixture: "));
          continue;
        }
      if (g_list_model_get_n_items (tracery_document_get_diagnostics (document)) == 0)
        g_assert_cmpuint (tracery_document_get_n_events (document), >=, 45);
      for (guint64 id = 0; id < tracery_document_get_n_events (document); id++)
        {
          g_autoptr (TraceryEvent) event = tracery_document_get_event (document, id);
          g_autoptr (GVariant) args = tracery_event_get_args (event, NULL);

          g_assert_nonnull (args);
        }
    }
}

typedef enum
{
  CHANGE_TRUNCATE,
  CHANGE_OVERWRITE,
  CHANGE_REPLACE,
  CHANGE_DELETE
} Change;

static void
change_file (const char *path, Change change)
{
  g_autoptr (GBytes) other = build_capture (50, 2);
  gsize size;
  const char *data = g_bytes_get_data (other, &size);

  if (change == CHANGE_DELETE)
    g_assert_no_errno (g_unlink (path));
  else
    g_assert_true (g_file_set_contents_full (
        path, data, change == CHANGE_TRUNCATE ? 40 : (gssize) size,
        change == CHANGE_REPLACE ? G_FILE_SET_CONTENTS_CONSISTENT : G_FILE_SET_CONTENTS_NONE, 0600,
        NULL));
}

static void
test_changed_while_open (gconstpointer data)
{
  static const struct timespec long_ago[2] = { { 1000 }, { 1000 } };
  Change change = GPOINTER_TO_INT (data);
  g_autoptr (GBytes) bytes = build_capture (50, 1);
  g_autofree char *path = test_write_file ("capture", bytes);
  g_autoptr (TraceryDocument) document = NULL;
  g_autoptr (TraceryEvent) event = NULL;
  g_autoptr (GVariant) args = NULL;
  g_autoptr (GError) error = NULL;
  gint64 n;

  g_assert_no_errno (utimensat (AT_FDCWD, path, long_ago, 0));
  document = test_load_path (path);
  change_file (path, change);

  event = tracery_document_get_event (document, 30);
  g_assert_cmpstr (tracery_event_get_name (event), ==, "op");
  g_assert_cmpint (tracery_event_get_start (event), ==, 300);
  args = tracery_event_get_args (event, &error);
  if (change == CHANGE_TRUNCATE || change == CHANGE_OVERWRITE)
    {
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG);
      g_assert_true (g_str_has_prefix (error->message, path));
      return;
    }
  g_assert_true (g_variant_lookup (args, "n", "x", &n));
  g_assert_cmpint (n, ==, 31);
}

static gpointer
sum_args (gpointer document)
{
  gint64 sum = 0, n;

  for (guint64 id = 0; id < tracery_document_get_n_events (document); id++)
    {
      g_autoptr (TraceryEvent) event = tracery_document_get_event (document, id);
      g_autoptr (GVariant) args = tracery_event_get_args (event, NULL);

      g_assert_true (g_variant_lookup (args, "n", "x", &n));
      sum += n;
    }
  return GINT_TO_POINTER (sum);
}

/* The document has 2,000 events. */
static void
check_sum_from_threads (TraceryDocument *document)
{
  GThread *threads[4];

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("reader", sum_args, document);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_assert_cmpint (GPOINTER_TO_INT (g_thread_join (threads[i])), ==, 1999 * 1000);
}

static void
test_read_from_many_threads (void)
{
  g_autoptr (TraceryLoader) loader = new_loader (2000);
  g_autoptr (TraceryDocument) document = tracery_loader_load (loader, NULL, NULL);

  check_sum_from_threads (document);
}

#define N_HOSTS 40
#define N_HOST_EVENTS 50

/* Opens more files than stay open. The arguments n of all events are 0 to 1,999.
 * `first_path` is that of the file that was read first, and so closed first. */
static TraceryDocument *
load_many_hosts (char **first_path)
{
  static const struct timespec long_ago[2] = { { 1000 }, { 1000 } };
  g_autoptr (TraceryLoader) loader = tracery_loader_new ();
  g_autoptr (GFile) first = NULL;
  TraceryDocument *document;

  for (guint i = 0; i < N_HOSTS; i++)
    {
      g_autoptr (GBytes) bytes = build_capture (N_HOST_EVENTS, (gint64) i * N_HOST_EVENTS);
      g_autofree char *path = test_write_file ("host", bytes);
      g_autoptr (GFile) file = g_file_new_for_path (path);

      g_assert_no_errno (utimensat (AT_FDCWD, path, long_ago, 0));
      tracery_loader_add_file (loader, file);
    }

  document = tracery_loader_load (loader, NULL, NULL);
  first = g_list_model_get_item (tracery_document_get_files (document), 0);
  *first_path = g_file_get_path (first);
  return document;
}

static void
test_changed_while_closed (gconstpointer data)
{
  Change change = GPOINTER_TO_INT (data);
  g_autofree char *path = NULL;
  g_autoptr (TraceryDocument) document = load_many_hosts (&path);
  g_autoptr (TraceryEvent) event = tracery_document_get_event (document, 30);
  g_autoptr (GError) error = NULL;
  int code = change == CHANGE_DELETE ? G_IO_ERROR_NOT_FOUND : G_IO_ERROR_WRONG_ETAG;

  change_file (path, change);
  g_assert_null (tracery_event_get_args (event, &error));
  g_assert_error (error, G_IO_ERROR, code);
  g_assert_true (g_str_has_prefix (error->message, path));
}

static void
test_many_files_from_many_threads (void)
{
  g_autofree char *path = NULL;
  g_autoptr (TraceryDocument) document = load_many_hosts (&path);

  check_sum_from_threads (document);
}

int
main (int argc, char **argv)
{
  struct rlimit descriptors = { .rlim_cur = N_HOSTS, .rlim_max = N_HOSTS };

  g_assert_no_errno (setrlimit (RLIMIT_NOFILE, &descriptors));
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/loader/async", test_async);
  g_test_add_func ("/loader/cancel", test_cancel);
  g_test_add_func ("/loader/nothing-to-open", test_nothing_to_open);
  g_test_add_func ("/loader/cut-at-every-byte", test_cut_at_every_byte);
  g_test_add_func ("/loader/every-byte-corrupted", test_every_byte_corrupted);
  g_test_add_data_func ("/loader/while-open/truncated", GINT_TO_POINTER (CHANGE_TRUNCATE),
                        test_changed_while_open);
  g_test_add_data_func ("/loader/while-open/overwritten", GINT_TO_POINTER (CHANGE_OVERWRITE),
                        test_changed_while_open);
  g_test_add_data_func ("/loader/while-open/replaced", GINT_TO_POINTER (CHANGE_REPLACE),
                        test_changed_while_open);
  g_test_add_data_func ("/loader/while-open/deleted", GINT_TO_POINTER (CHANGE_DELETE),
                        test_changed_while_open);
  g_test_add_func ("/loader/read-from-many-threads", test_read_from_many_threads);
  g_test_add_data_func ("/loader/while-closed/truncated", GINT_TO_POINTER (CHANGE_TRUNCATE),
                        test_changed_while_closed);
  g_test_add_data_func ("/loader/while-closed/overwritten", GINT_TO_POINTER (CHANGE_OVERWRITE),
                        test_changed_while_closed);
  g_test_add_data_func ("/loader/while-closed/replaced", GINT_TO_POINTER (CHANGE_REPLACE),
                        test_changed_while_closed);
  g_test_add_data_func ("/loader/while-closed/deleted", GINT_TO_POINTER (CHANGE_DELETE),
                        test_changed_while_closed);
  g_test_add_func ("/loader/many-files-from-many-threads", test_many_files_from_many_threads);
  return g_test_run ();
}
