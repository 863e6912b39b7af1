c_tests = {
  'lanes': ['random-track.c'],
  'loader': [],
  'painter': [],
  'sampler': ['random-track.c'],
  'sharing': [],
  'sort': [],
  'threads': ['random-track.c'],
  'walk': [],
}
foreach name, helpers : c_tests
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), helpers, dependencies: libtest_dep),
    env: test_env,
    protocol: 'tap',
    suite: name in ['painter', 'sampler'] ? 'timeline' : ['timeline', 'threads'],
    timeout: 120,
  )
endforeach

python_tests = ['bad_input', 'damage', 'folders', 'limits', 'samples', 'trace', 'xspace_rules']
if get_option('introspection')
  python_tests += 'typelib'
endif
foreach name : python_tests
  test(
    name.replace('_', '-'),
    python,
    args: [python_tap, files('test_@0@.py'.format(name))],
    env: script_env,
    depends: script_depends,
    protocol: 'tap',
    suite: 'timeline',
    timeout: 180,
  )
endforeach

if get_option('introspection') and gjs.found() and not sanitized
  test(
    'typelib-gjs',
    gjs,
    args: ['-m', files('test-typelib.js')],
    env: script_variables + {'LD_LIBRARY_PATH': library_dir + ':' + gio_dep.get_variable('libdir')},
    depends: script_depends,
    protocol: 'tap',
    suite: 'timeline',
  )
endif
