if get_option('introspection')
  foreach name : ['source_finder', 'stack_files']
    test(
      name.replace('_', '-'),
      python,
      args: [python_tap, files('test_' + name + '.py')],
      env: script_env,
      depends: script_depends,
      protocol: 'tap',
      suite: 'frames',
      timeout: 120,
    )
  endforeach
endif
