app_sources += files(
  'app-activity-strip.c',
  'app-choices.c',
  'app-flame-input.c',
  'app-flame-query.c',
  'app-flame-text.c',
  'app-flame-view.c',
  'app-flame.c',
  'app-function-tables.c',
  'app-label-chooser.c',
)

app_resources += gnome.compile_resources('flame-resources', 'flame.gresource.xml', c_name: 'app_flame_view')
