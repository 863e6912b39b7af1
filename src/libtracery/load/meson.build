core_sources += files(
  'trc-container.c',
  'trc-copies.c',
  'trc-discover.c',
  'trc-file-set.c',
  'trc-finds.c',
  'trc-finds-times.c',
  'trc-foreign.c',
  'trc-host-names.c',
  'trc-input.c',
  'trc-load.c',
  'trc-recognise.c',
  'trc-spool.c',
)
