/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>
#include <tracery.h>

/* Fills a box with the notes of one topic, which say where the figures beside it rest on a guess
 * or cover only part of the work. Without any, or without a table, it hides the box. */
void app_notes_fill (GtkBox *box, TraceryTable *notes, const char *topic);
