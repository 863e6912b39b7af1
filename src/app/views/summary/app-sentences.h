/* SPDX-License-Identifier: MIT */

#pragma once

#include "core/app-session.h"

/* Fills a list with the library's headlines or facts about the capture. A row that is about a
 * place in the timeline leads there. */
void app_sentences_fill (GtkListBox *list, TraceryTable *sentences, AppSession *session);
