locale_dir_module = shared_module(
  'locale-dir',
  'locale-dir.c',
  dependencies: dependency('dl'),
  override_options: ['b_sanitize=none'],
)

test(
  'translations',
  python,
  args: [python_tap, files('test_translations.py')],
  env: script_env,
  depends: script_depends + [locale_dir_module, catalogues[0]],
  protocol: 'tap',
  suite: 'translations',
  timeout: 240,
)
