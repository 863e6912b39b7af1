/* SPDX-License-Identifier: MIT */

#include <dlfcn.h>

#include <stdlib.h>

char *bindtextdomain (const char *domain, const char *folder);

/* Preloaded, this leads a program that is not installed to the catalogues in the build folder. */
char *
bindtextdomain (const char *domain, const char *folder)
{
  char *(*original) (const char *, const char *) = dlsym (RTLD_NEXT, "bindtextdomain");

  return original (domain, getenv ("TRACERY_LOCALE_DIR"));
}
