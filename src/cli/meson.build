cli_sources = files(
  'cli-events.c',
  'cli-info.c',
  'cli-io.c',
  'cli-options.c',
  'cli-render.c',
  'cli-rows.c',
  'main.c',
)

tracery_cli = executable(
  'tracery-cli',
  cli_sources,
  dependencies: [libtracery_dep, libcommon_dep, gio_unix_dep, math_dep],
  install: true,
  install_rpath: install_rpath,
)
