subdir('base')
subdir('libtracery')
subdir('cli')
subdir('app')
