lamina_sources += files('path.c', 'pathfinder.c', 'queue.c', 'queue_store.c')
lamina_sources += files('lookahead.c', 'lookahead_search.c')

subdir('field')
subdir('files')
subdir('graph')
subdir('jumping')
subdir('mesh')
subdir('terrain')
