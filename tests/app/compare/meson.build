test(
  'window-compare',
  headless,
  args: executable('test-compare', 'test-compare.c', dependencies: window_test_dep),
  kwargs: window_test_kwargs,
)
