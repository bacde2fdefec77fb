lamina_sources += files('physics.c')
