test(
  'window-flame',
  headless,
  args: executable('test-flame', 'test-flame.c', dependencies: window_test_dep),
  kwargs: window_test_kwargs,
)
