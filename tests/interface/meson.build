test(
  'interface',
  headless,
  args: [python.full_path(), python_tap, files('test_interface.py')],
  env: script_env,
  depends: script_depends + [tracery_app, app_compiled_schema],
  protocol: 'tap',
  suite: 'interface',
  timeout: 120,
)
