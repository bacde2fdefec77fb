lamina_sources += files('groping.c', 'potential.c')
