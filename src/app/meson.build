app_deps = [
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
  dependency('gtksourceview-5'),
  libbase_dep,
  libtracery_painters_dep,
  math_dep,
]

app_sources = files(
  'app-application.c',
  'app-compat.c',
  'app-data.c',
  'app-dialogs.c',
  'app-export.c',
  'app-job.c',
  'app-keys.c',
  'app-notice.c',
  'app-opener.c',
  'app-paint.c',
  'app-panes.c',
  'app-recent.c',
  'app-search-bar.c',
  'app-session-carry.c',
  'app-session.c',
  'app-step-chooser.c',
  'app-table.c',
  'app-text.c',
  'app-toast.c',
  'app-view.c',
  'app-watcher.c',
  'app-welcome.c',
  'app-window-actions.c',
  'app-window.c',
  'details/app-details.c',
  'details/app-event-details.c',
  'details/app-fields.c',
  'details/app-histogram.c',
  'details/app-range-details.c',
  'timeline/app-timeline-actions.c',
  'timeline/app-timeline-hosts.c',
  'timeline/app-timeline-keys.c',
  'timeline/app-timeline-pointer.c',
  'timeline/app-timeline-search.c',
  'timeline/app-timeline-view.c',
  'timeline/app-timeline.c',
)

app_resources = gnome.compile_resources('app-resources', 'app.gresource.xml', c_name: 'app')

# Each view adds to app_sources and app_resources.
subdir('compare')
subdir('flame')
subdir('sample')
subdir('source')
subdir('summary')

# The app looks beside its program for the schema and the sample, so it runs uninstalled.
app_schema = files(meson.project_source_root() / 'data' / app_id + '.gschema.xml')
app_schema_dir = meson.current_build_dir()
app_compiled_schema = custom_target(
  input: app_schema,
  output: 'gschemas.compiled',
  command: [
    find_program('glib-compile-schemas'),
    '--strict',
    '--targetdir=@OUTDIR@',
    meson.project_source_root() / 'data',
  ],
  build_by_default: true,
)

app_args = [
  '-DG_LOG_DOMAIN="Tracery"',
  '-DRESOURCE_PATH="/@0@"'.format(app_id.replace('.', '/')),
]

# The window tests link this too. Linking all of it keeps the resources' constructors.
libapp_dep = declare_dependency(
  link_whole: static_library(
    'tracery-app',
    app_sources,
    app_resources,
    c_args: app_args,
    dependencies: app_deps,
  ),
  include_directories: include_directories('.'),
  dependencies: app_deps,
)

tracery_app = executable(
  'tracery',
  'main.c',
  dependencies: libapp_dep,
  install: true,
  install_rpath: install_rpath,
)
