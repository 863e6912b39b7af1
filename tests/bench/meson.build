tile = executable(
  'tile',
  'tile.c',
  'tile-pattern.c',
  'tile-shapes.c',
  'tile-sink.c',
  dependencies: libtest_dep,
)
measure = executable('measure', 'measure.c', dependencies: libtest_dep)
