fs_list = ['sh', '-c', 'cd "$0" && ls $1', meson.current_source_dir()]
core_sources = files(run_command(fs_list, 'store/*.c formats/*.c analysis/*.c paint/*.c', check: true).stdout().split())
api_sources = files(run_command(fs_list, 'api/tracery-*.c', check: true).stdout().split())
api_support_sources = files(run_command(fs_list, 'api/trc-*.c', check: true).stdout().split())
api_headers = files(run_command(fs_list, 'api/tracery*.h', check: true).stdout().split())

header_dir = 'tracery-' + api_version
library_includes = include_directories('.', 'api')
public_deps = [gio_dep, cairo_dep]
private_deps = [
  gio_unix_dep,
  json_dep,
  libcommon_dep,
  libproto_dep,
  math_dep,
  pango_dep,
  sqlite_dep,
  zstd_dep,
]

# Tests and benchmarks link this to reach the layers below the API.
libtracery_static = static_library(
  'tracery-internal',
  core_sources + api_sources + api_support_sources,
  c_args: ['-DG_LOG_DOMAIN="Tracery"'],
  include_directories: library_includes,
  dependencies: public_deps + private_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

libtracery_internal_dep = declare_dependency(
  link_whole: libtracery_static,
  include_directories: library_includes,
  dependencies: public_deps + private_deps,
)

libtracery = shared_library(
  'tracery-' + api_version,
  dependencies: libtracery_internal_dep,
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: '0.0.0',
  install: true,
)

libtracery_dep = declare_dependency(
  link_with: libtracery,
  include_directories: include_directories('api'),
  dependencies: public_deps,
)

# For the app alone: the painters' interactive side, which is not installed.
libtracery_painters_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [libtracery_dep, pango_dep],
)

install_headers(api_headers, subdir: header_dir)

pkgconfig.generate(
  name: 'Tracery',
  description: 'Reads, analyses and draws traces and profiles',
  filebase: 'tracery-' + api_version,
  libraries: ['-L${libdir}', '-ltracery-' + api_version],
  subdirs: header_dir,
  requires: public_deps,
)

if get_option('introspection')
  libtracery_gir = gnome.generate_gir(
    libtracery,
    sources: api_sources + api_headers,
    namespace: 'Tracery',
    nsversion: api_version,
    export_packages: 'tracery-' + api_version,
    header: 'tracery.h',
    includes: ['Gio-2.0', 'cairo-1.0'],
    include_directories: library_includes,
    dependencies: public_deps,
    extra_args: ['--quiet'],
    fatal_warnings: get_option('werror'),
    install: true,
  )
endif
