test(
  'window-summary',
  headless,
  args: executable('test-summary', 'test-summary.c', dependencies: window_test_dep),
  kwargs: window_test_kwargs,
)
