core_sources += files(
  'trc-analysis.c',
  'trc-counters.c',
  'trc-derived.c',
  'trc-intervals.c',
  'trc-link-index.c',
  'trc-links.c',
  'trc-model.c',
  'trc-splits.c',
  'trc-steps.c',
)
