/* SPDX-License-Identifier: MIT */

#pragma once

#include <cairo.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define TRACERY_API __attribute__ ((visibility ("default")))

typedef struct _TraceryAnalysis TraceryAnalysis;
typedef struct _TraceryCallTree TraceryCallTree;
typedef struct _TraceryDevice TraceryDevice;
typedef struct _TraceryDocument TraceryDocument;
typedef struct _TraceryEvent TraceryEvent;
typedef struct _TraceryEventSet TraceryEventSet;
typedef struct _TraceryFilter TraceryFilter;
typedef struct _TraceryFrame TraceryFrame;
typedef struct _TraceryProfile TraceryProfile;
typedef struct _TraceryStack TraceryStack;
typedef struct _TraceryTable TraceryTable;
typedef struct _TraceryTrack TraceryTrack;

/**
 * TraceryWriteFunc:
 * @stream: where to write
 * @user_data: (closure): the data given with the function
 * @error: return location for an error
 *
 * Writes the content of a file for [method@Tracery.Document.save].
 *
 * Returns: whether everything was written
 */
typedef gboolean (*TraceryWriteFunc) (GOutputStream *stream, gpointer user_data, GError **error);

G_END_DECLS
