lamina_sources += files('avoiding.c', 'company.c', 'gathering.c', 'marching.c')
