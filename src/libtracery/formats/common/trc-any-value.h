/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-dictionary.h"

/* OTLP's values as the text of labels. Both give a string id. */

/* TRC_NONE when the AnyValue is damaged, or its string does not exist. */
guint32 trc_any_value_to_text (TrcDictionary *dictionary, TrcWire value);

/* A trace or span id in hex, or 0 when it is all zeros. */
guint32 trc_id_to_text (TrcStrings *strings, TrcField id);
