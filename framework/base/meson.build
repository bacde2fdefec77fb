lamina_sources += files('error.c')
