/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

/* Marks what the app may call although it is not public. These symbols can
 * change in any release; the app and the library are always built together. */
#define TRC_PRIVATE_API __attribute__ ((visibility ("default"))) extern
