window_fixtures = custom_target(
  input: 'make-fixtures.py',
  output: ['small.xplane.pb', 'small-later.xplane.pb', 'memory.xplane.pb', 'hostile.xplane.pb'],
  command: [python, '@INPUT@', '@OUTDIR@'],
  depend_files: files('../support/wire.py', '../support/xspace.py'),
)

window_test_dep = declare_dependency(
  link_with: static_library(
    'window-test',
    'harness.c',
    'harness-leaks.c',
    'harness-timeline.c',
    c_args: [
      '-DTEST_DATA_DIR="@0@"'.format(meson.project_source_root() / 'tests' / 'data'),
      '-DTEST_FIXTURE_DIR="@0@"'.format(meson.current_build_dir()),
    ],
    dependencies: [libapp_dep.partial_dependency(compile_args: true, includes: true), dependency('gtk4-x11')],
  ),
  include_directories: include_directories('.'),
  dependencies: libapp_dep,
)

window_test_kwargs = {
  'env': test_env,
  'depends': [window_fixtures, app_compiled_schema],
  'protocol': 'tap',
  'suite': 'window',
  'timeout': 300,
}

foreach name : ['details', 'documents', 'monkey', 'timeline']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: window_test_dep)
  test('window-' + name, headless, args: program, kwargs: window_test_kwargs)
endforeach

# This is a screen reader's side, so it needs the system's pyatspi and nothing of ours.
test(
  'window-program',
  headless,
  args: [system_python.full_path(), python_tap, files('test_program.py')],
  env: script_env,
  depends: [tracery_app, tracery_cli, window_fixtures, app_compiled_schema, app_sample],
  protocol: 'tap',
  suite: 'window',
  timeout: 300,
)

benchmark(
  'window',
  headless,
  args: executable('stalls', 'stalls.c', dependencies: window_test_dep),
  env: bench_env,
  depends: app_compiled_schema,
  suite: 'window',
  timeout: 900,
)

foreach dir : ['compare', 'flame', 'source', 'summary']
  if import('fs').exists(dir / 'meson.build')
    subdir(dir)
  endif
endforeach
