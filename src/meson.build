subdir('common')
subdir('libtracery')
subdir('cli')
