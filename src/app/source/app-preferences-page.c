/* SPDX-License-Identifier: MIT */

#include "app-preferences-page.h"

struct _AppPreferencesPage
{
  AdwPreferencesPage parent_instance;
};

G_DEFINE_FINAL_TYPE (AppPreferencesPage, app_preferences_page, ADW_TYPE_PREFERENCES_PAGE)

static void
app_preferences_page_class_init (AppPreferencesPageClass *klass)
{
}

static void
app_preferences_page_init (AppPreferencesPage *self)
{
}
