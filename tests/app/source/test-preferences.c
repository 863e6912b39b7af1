/* SPDX-License-Identifier: MIT */

#include "core/app-data.h"
#include "harness.h"
#include "views/source/app-preferences-page.h"
#include "views/source/app-source-settings.h"

static void
assert_setting (const char *key, const char *expected)
{
  g_autoptr (GVariant) value = g_settings_get_value (app_get_settings (), key);
  g_autofree char *text = g_variant_print (value, FALSE);

  g_assert_cmpstr (text, ==, expected);
}

static void
reset_settings (void)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  g_object_get (app_get_settings (), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key != NULL; key++)
    g_settings_reset (app_get_settings (), *key);
}

static GtkWidget *
open_preferences (AppWindow *window)
{
  test_activate (window, "win.preferences");
  return test_find_widget (NULL, APP_TYPE_PREFERENCES_PAGE);
}

static void
click_button_beside (GtkWidget *page, const char *text, GType ancestor)
{
  test_click_middle_of (test_find_widget (
      gtk_widget_get_ancestor (test_find_text (page, text), ancestor), GTK_TYPE_BUTTON));
}

/* The file is what version 1 stored. It is never edited: later versions must go on reading it. */
static void
test_stored (void)
{
  g_autofree char *path = test_find_file ("settings/version-1.ini");
  g_autoptr (GKeyFile) stored = g_key_file_new ();
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;
  AppWindow *window;
  GtkWidget *page;

  g_assert_true (g_key_file_load_from_file (stored, path, G_KEY_FILE_NONE, NULL));
  g_object_get (app_get_settings (), "settings-schema", &schema, NULL);
  keys = g_key_file_get_keys (stored, "settings", NULL, NULL);
  for (char **key = keys; *key != NULL; key++)
    {
      g_autoptr (GSettingsSchemaKey) known = g_settings_schema_get_key (schema, *key);
      g_autofree char *text = g_key_file_get_value (stored, "settings", *key, NULL);
      g_autoptr (GVariant) value =
          g_variant_parse (g_settings_schema_key_get_value_type (known), text, NULL, NULL, NULL);

      g_assert_true (g_settings_set_value (app_get_settings (), *key, value));
    }

  window = test_window_new (NULL);
  page = open_preferences (window);
  test_assert_shows (page, "/home/zoë/R&D <new>");
  test_assert_shows (page, "/mnt/it's here");
  test_assert_shows (page, "C:/Users/李");
  test_assert_shows (page, "Relative paths");
  test_keys ("Escape");
  test_window_close (window);

  for (char **key = keys; *key != NULL; key++)
    {
      g_autofree char *text = g_key_file_get_value (stored, "settings", *key, NULL);

      assert_setting (*key, text);
    }
  reset_settings ();
}

static void
test_edit (void)
{
  AppWindow *window = test_window_new (NULL);
  GtkWidget *page;

  app_source_settings_add_folder ("/one");
  app_source_settings_add_folder ("/two");
  app_source_settings_add_folder ("/one");
  app_source_settings_set_mapping (G_MAXSIZE, "/first", "/a");
  app_source_settings_set_mapping (G_MAXSIZE, "/second", "/b");
  page = open_preferences (window);

  click_button_beside (page, "/one", ADW_TYPE_ACTION_ROW);
  assert_setting (APP_KEY_FOLDERS, "['/two']");
  click_button_beside (page, "/first", ADW_TYPE_EXPANDER_ROW);
  assert_setting (APP_KEY_MAPPINGS, "[('/second', '/b')]");

  test_click_middle_of (test_find_text (page, "/second"));
  test_click_middle_of (test_find_widget (page, ADW_TYPE_ENTRY_ROW));
  test_keys ("ctrl+a");
  test_type ("/app");
  test_keys ("Return");
  assert_setting (APP_KEY_MAPPINGS, "[('/app', '/b')]");
  test_assert_shows (page, "/app");

  test_keys ("Escape");
  test_window_close (window);
  reset_settings ();
}

static void
test_locating_again (void)
{
  app_source_settings_locate ("/app/net/a.py", "/old/net/a.py");
  app_source_settings_locate ("/app/net/a.py", "/wrong/b.py");
  assert_setting (APP_KEY_MAPPINGS, "[('/app', '/old'), ('/app/net/a.py', '/wrong/b.py')]");

  /* The mistake goes; another project's mapping of the same prefix stays, and nothing repeats. */
  app_source_settings_locate ("/app/net/a.py", "/new/net/a.py");
  assert_setting (APP_KEY_MAPPINGS, "[('/app', '/old'), ('/app', '/new')]");
  app_source_settings_locate ("/app/c.py", "/old/c.py");
  assert_setting (APP_KEY_MAPPINGS, "[('/app', '/new'), ('/app', '/old')]");
  reset_settings ();
}

int
main (int argc, char **argv)
{
  test_app_init (&argc, &argv);
  g_test_add_func ("/preferences/stored", test_stored);
  g_test_add_func ("/preferences/edit", test_edit);
  g_test_add_func ("/preferences/locating-again", test_locating_again);
  return test_app_run ();
}
