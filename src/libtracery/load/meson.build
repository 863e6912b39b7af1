core_sources += files(
  'trc-discover.c',
  'trc-foreign.c',
  'trc-load.c',
  'trc-recognise.c',
)
