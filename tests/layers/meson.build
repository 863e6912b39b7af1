foreach name : ['layers', 'sweeps']
  test(
    name,
    python,
    args: [python_tap, files('test_' + name + '.py')],
    env: test_env,
    protocol: 'tap',
    suite: 'static',
  )
endforeach
