core_sources += files(
  'trc-chrome.c',
  'trc-folded.c',
  'trc-pprof-export.c',
)
