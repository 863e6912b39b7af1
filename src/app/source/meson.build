app_sources += files(
  'app-code-view.c',
  'app-cost-gutter.c',
  'app-line-costs.c',
  'app-place-list.c',
  'app-place.c',
  'app-preferences-page.c',
  'app-source-pane.c',
  'app-source-settings.c',
  'app-source-viewer.c',
)

app_resources += gnome.compile_resources('source-resources', 'source.gresource.xml', c_name: 'app_source')
