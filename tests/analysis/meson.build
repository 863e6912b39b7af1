test(
  'intervals',
  executable('test-intervals', 'test-intervals.c', dependencies: libtest_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'analysis',
)

foreach name : ['compare', 'derived', 'links', 'samples', 'sql', 'stacks', 'steps', 'summary', 'totals']
  test(
    'analysis-' + name,
    python,
    args: [python_tap, files('test_' + name + '.py')],
    env: script_env,
    depends: script_depends,
    protocol: 'tap',
    suite: 'analysis',
    timeout: 300,
  )
endforeach
