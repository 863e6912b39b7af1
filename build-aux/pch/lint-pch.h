/* SPDX-License-Identifier: MIT */

/* What build-aux/tidy.py precompiles. Every check walks every function that a file can see, and
 * GIO and GTK define five for each of their types. Here the two that g_autoptr() needs are
 * declared, and no more. */

#include <glib.h>

#pragma push_macro("_GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS")
#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                  \
  typedef Type *Type##_autoptr;                                                                    \
  void glib_autoptr_clear_##Type (Type *);                                                         \
  void glib_autoptr_cleanup_##Type (Type **);

#include <gio/gio.h>
#if __has_include(<gtk/gtk.h>)
#include <adwaita.h>
#endif

#pragma pop_macro("_GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS")
