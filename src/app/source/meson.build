app_sources += files(
  'app-source-pane.c',
  'app-preferences-page.c',
)

app_resources += gnome.compile_resources('source-resources', 'source.gresource.xml', c_name: 'app_source')
