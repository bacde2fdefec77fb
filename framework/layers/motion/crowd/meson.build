lamina_sources += files('avoiding.c', 'gathering.c')
