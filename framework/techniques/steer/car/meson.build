lamina_sources += files('follow.c', 'hands.c', 'manoeuvre.c', 'path.c', 'physics.c')
