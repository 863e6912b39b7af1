/* SPDX-License-Identifier: MIT */

#pragma once

#include "trc-stacks.h"

/* The texts are ids in the pool of the program's stacks. */
typedef struct
{
  guint32 name;
  guint32 opcode;
  guint32 op_name; /* the framework's, with its scopes */
  guint32 op_type;
  guint32 stack;
} TrcInstruction;

/* A compiled XLA program. Immutable once decoded. */
typedef struct
{
  TrcStacks *stacks;
  guint32 name;
  TrcIndex names; /* a name's number is its instruction's */
  TRC_VEC (TrcInstruction) instructions;
} TrcProgram;

TrcProgram *trc_program_new (void);
void trc_program_free (TrcProgram *program);
const TrcInstruction *trc_program_find (const TrcProgram *program, const char *name);
