lamina_sources += files('ability.c', 'follow.c')
