lamina_sources += files('path.c', 'pathfinder.c')

subdir('field')
subdir('files')
subdir('graph')
subdir('mesh')
subdir('terrain')
