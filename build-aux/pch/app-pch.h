/* SPDX-License-Identifier: MIT */

/* Precompiled for the app and its tests. Parsing these takes longer than any of our files. */

#include <adwaita.h>
#include <math.h>
