source_fixtures = custom_target(
  input: 'make-fixtures.py',
  output: 'fixtures',
  command: [python, '@INPUT@', '@OUTPUT@'],
  depend_files: files('../../frames/tfrecord.py', '../../support/wire.py', '../../support/xspace.py'),
)

foreach name : ['preferences', 'source-pane']
  test(
    'window-' + name,
    headless,
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: window_test_dep),
    kwargs: window_test_kwargs + {'depends': window_test_kwargs['depends'] + [source_fixtures]},
  )
endforeach
