app_sources += files(
  'app-flame-view.c',
)

app_resources += gnome.compile_resources('flame-resources', 'flame.gresource.xml', c_name: 'app_flame')
