app_sources += files(
  'app-summary-view.c',
)

app_resources += gnome.compile_resources('summary-resources', 'summary.gresource.xml', c_name: 'app_summary')
