/* SPDX-License-Identifier: MIT */

#include "trc-program.h"

TrcProgram *
trc_program_new (void)
{
  TrcProgram *program = g_new0 (TrcProgram, 1);

  program->stacks = trc_stacks_new ();
  return program;
}

void
trc_program_free (TrcProgram *program)
{
  trc_stacks_unref (program->stacks);
  trc_index_clear (&program->names);
  trc_vec_clear (&program->instructions);
  g_free (program);
}

const TrcInstruction *
trc_program_find (const TrcProgram *program, const char *name)
{
  guint32 number =
      trc_index_find (&program->names, trc_strings_find (program->stacks->strings, name));

  return number != TRC_NONE ? &program->instructions.data[number] : NULL;
}
