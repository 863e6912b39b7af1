locale_dir_module = shared_module(
  'locale-dir',
  'locale-dir.c',
  dependencies: dependency('dl'),
  override_options: ['b_sanitize=none'],
)

test(
  'catalogues',
  python,
  args: [python_tap, files('test_translations.py'), 'Catalogues'],
  env: test_env,
  protocol: 'tap',
  suite: ['translations', 'static'],
  timeout: 120,
)

test(
  'locales',
  python,
  args: [python_tap, files('test_translations.py'), 'Locales'],
  env: script_env,
  depends: script_depends + [locale_dir_module, catalogues[0]],
  priority: 10,
  protocol: 'tap',
  suite: 'translations',
  timeout: 240,
)
