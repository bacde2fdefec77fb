lamina_sources += files('squad.c')
