libcommon_dep = declare_dependency(
  link_with: static_library(
    'tracery-common',
    'trc-escape.c',
    dependencies: gio_dep,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: include_directories('.'),
)
