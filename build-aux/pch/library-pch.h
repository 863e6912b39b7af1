/* SPDX-License-Identifier: MIT */

/* Precompiled for the library and the CLI. Parsing these takes longer than most of our files. */

#include <cairo.h>
#include <gio/gio.h>
#include <math.h>
