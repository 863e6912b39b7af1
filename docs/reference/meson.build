gi_docgen = find_program('gi-docgen', required: false)
if not gi_docgen.found() or not get_option('introspection')
  subdir_done()
endif

reference_config = configure_file(
  input: 'tracery.toml.in',
  output: 'tracery.toml',
  configuration: {'version': meson.project_version()},
)

custom_target(
  'reference',
  input: libtracery_gir[0],
  output: 'tracery-' + api_version,
  command: [
    gi_docgen,
    'generate',
    '--quiet',
    '--no-namespace-dir',
    '--config',
    reference_config,
    '--content-dir',
    meson.current_source_dir(),
    '--output-dir=@OUTPUT@',
    '@INPUT@',
  ],
  depend_files: ['overview.md'],
)

if get_option('tests')
  test('reference', gi_docgen, args: ['check', '--config', reference_config, libtracery_gir[0]], suite: ['scripting', 'static'])
endif
