lamina_sources += files('map_file.c', 'scenario_file.c')
