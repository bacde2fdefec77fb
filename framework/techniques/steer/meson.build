lamina_sources += files('intercept.c', 'steering.c', 'thruster.c', 'walker.c')
lamina_sources += files('dodge.c', 'forecast.c', 'gunnery.c')
