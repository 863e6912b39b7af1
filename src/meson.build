subdir('common')
subdir('libtracery')
subdir('cli')
subdir('app')
