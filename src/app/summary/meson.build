app_sources += files(
  'app-chart.c',
  'app-findings.c',
  'app-op-totals.c',
  'app-split-chart.c',
  'app-step-chart.c',
  'app-summary-view.c',
  'app-summary.c',
)
app_resources += gnome.compile_resources('summary-resources', 'summary.gresource.xml', c_name: 'app_summary_ui')
