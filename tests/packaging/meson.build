desktop_file_validate = find_program('desktop-file-validate', required: false)
if desktop_file_validate.found()
  test('desktop-file', desktop_file_validate, args: desktop_file, suite: ['packaging', 'static'])
endif

appstreamcli = find_program('appstreamcli', required: false)
if appstreamcli.found()
  test('metainfo', appstreamcli, args: ['validate', '--no-net', metainfo_file], suite: ['packaging', 'static'])
endif

if get_option('introspection') and not sanitized
  test(
    'installed',
    headless,
    args: [python.full_path(), python_tap, files('test_installed.py')],
    env: test_variables + {
      'TRACERY_PREFIX': prefix,
    },
    depends: [tracery_app, desktop_file, metainfo_file] + script_depends,
    protocol: 'tap',
    suite: 'packaging',
    timeout: 180,
  )
endif
