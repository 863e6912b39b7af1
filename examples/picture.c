/* SPDX-License-Identifier: MIT */

/* Draws a capture's timeline, with its derived tracks, into a PNG file.
 *
 *   cc picture.c $(pkg-config --cflags --libs tracery-1) -o picture
 *   ./picture PATH OUTPUT.png
 */

#include <tracery.h>

#define WIDTH 1200
#define MAX_HEIGHT 2000

static gboolean
write_picture (GOutputStream *stream, GCancellable *cancellable, gpointer timeline, GError **error)
{
  int height = tracery_timeline_measure_height (timeline);

  return tracery_timeline_write (timeline, "png", WIDTH, MIN (height, MAX_HEIGHT), stream,
                                 cancellable, error);
}

static gboolean
draw (const char *path, const char *output_path, GError **error)
{
  g_autoptr (TraceryDocument) document = tracery_document_new_for_path (path, error);
  g_autoptr (TraceryAnalysis) analysis =
      document != NULL ? tracery_analysis_new (document, NULL, error) : NULL;
  g_autoptr (TraceryTimeline) timeline = NULL;
  g_autoptr (GFile) output = g_file_new_for_path (output_path);

  if (analysis == NULL)
    return FALSE;

  g_print ("%" G_GUINT64_FORMAT " events\n", tracery_document_get_n_events (document));
  timeline = tracery_timeline_new (document);
  tracery_timeline_set_analysis (timeline, analysis);
  return tracery_document_write_file (document, output, write_picture, timeline, NULL, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 3)
    {
      g_printerr ("Usage: picture PATH OUTPUT.png\n");
      return 2;
    }
  if (!draw (argv[1], argv[2], &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }
  return 0;
}
