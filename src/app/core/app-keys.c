/* SPDX-License-Identifier: MIT */

#include "app-keys.h"

/* X11 and Wayland both number keys as Linux does, plus this. */
#define KEYCODE_OFFSET 8

guint
app_key_get_command (guint keyval, guint keycode)
{
  static const char us_layout[] = "..1234567890-=..qwertyuiop[]..asdfghjkl;'`.\\zxcvbnm,./";
  guint place = keycode - KEYCODE_OFFSET;
  guint us_key = place < sizeof us_layout - 1 ? (guint) us_layout[place] : '.';
  gboolean is_dead = keyval >= GDK_KEY_dead_grave && keyval <= GDK_KEY_dead_greek;
  gunichar character = gdk_keyval_to_unicode (keyval);

  if (us_key != '.' && (is_dead || character > 0x7f ||
                        (strchr ("wasd", (int) us_key) != NULL && g_unichar_isgraph (character))))
    return us_key;
  return gdk_keyval_to_lower (keyval);
}
