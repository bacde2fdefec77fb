lamina_sources += files('intercept.c', 'steering.c', 'thruster.c', 'walker.c')
