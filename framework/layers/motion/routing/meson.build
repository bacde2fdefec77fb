lamina_sources += files('choose.c', 'compile.c', 'crossing.c', 'feeling.c', 'fields.c', 'follow.c', 'inspect.c')
lamina_sources += files('navigation.c', 'recovery.c', 'requests.c', 'routing.c', 'turning.c')
lamina_sources += files('ending.c', 'roaming.c', 'searching.c', 'shelf.c')
