app_sources += files(
  'app-compare-query.c',
  'app-compare-view.c',
)

app_resources += gnome.compile_resources('compare-resources', 'compare.gresource.xml', c_name: 'app_compare')
