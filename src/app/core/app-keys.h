/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* What a key press stands for, so that single-key commands work on any layout.
 *
 * W, A, S and D go by their places, which are what hands know. Any other key
 * is its own lower-case self if that is ASCII or no character at all, and
 * otherwise what a US keyboard has in its place. */
guint app_key_get_command (guint keyval, guint keycode);
