lamina_sources += files('path.c', 'pathfinder.c', 'queue.c', 'queue_store.c')

subdir('field')
subdir('files')
subdir('graph')
subdir('mesh')
subdir('terrain')
