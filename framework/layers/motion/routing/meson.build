lamina_sources += files('routing.c')
