lamina_sources += files('intercept.c', 'steering.c', 'thruster.c', 'walker.c')
lamina_sources += files('dodge.c', 'forecast.c', 'gunnery.c')
lamina_sources += files('bounds.c', 'flocking.c', 'following.c', 'forces.c', 'hiding.c')
lamina_sources += files('lanes.c', 'obstacles.c', 'stations.c')
