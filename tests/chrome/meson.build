# The cursor alone, with and without the processor's vector instructions.
json_dumps = []
foreach name, arguments : {'json-dump': [], 'json-dump-portable': ['-DTRC_JSON_PORTABLE']}
  json_dumps += executable(
    name,
    'json-dump.c',
    meson.project_source_root() / 'src/libtracery/formats/common/trc-json.c',
    c_args: arguments,
    include_directories: library_includes,
    dependencies: gio_dep,
  )
endforeach

test(
  'chrome-slices',
  executable('test-slices', 'test-slices.c', dependencies: libtest_dep),
  env: test_env,
  protocol: 'tap',
  suite: ['chrome', 'threads'],
  timeout: 120,
)

names = ['cursor', 'damage', 'dialects', 'entries', 'files', 'records', 'round_trip', 'samples']
foreach name : names + ['pytorch', 'pytorch_samples']
  test(
    'chrome-' + name.replace('_', '-'),
    python,
    args: [python_tap, files('test_@0@.py'.format(name))],
    env: script_env,
    depends: script_depends + json_dumps,
    protocol: 'tap',
    suite: 'chrome',
    timeout: 180,
  )
endforeach
