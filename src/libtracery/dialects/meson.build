core_sources += files(
  'plain/trc-plain.c',
  'pytorch/trc-pytorch.c',
  'xla/trc-xla-details.c',
  'xla/trc-xla-devices.c',
  'xla/trc-xla-join.c',
  'xla/trc-xla-ops.c',
  'xla/trc-xla-programs.c',
  'xla/trc-xla-records.c',
  'xla/trc-xla-stacks.c',
  'xla/trc-xla.c',
)
