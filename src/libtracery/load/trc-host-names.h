/* SPDX-License-Identifier: MIT */

#pragma once

#include "store/trc-store.h"

/* Ranks on one machine record the same host name. Adds their files' names to
 * it, and numbers those that also share a file. */
void trc_hosts_tell_apart (TrcStore *store);
