/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

/* These do nothing without AddressSanitizer. What was allocated before the start does not count. */
void test_leaks_start (void);
void test_leaks_check (void);
void test_leaks_stop (void);
