lamina_sources += files('doubt.c', 'follow.c', 'hands.c', 'manoeuvre.c', 'path.c', 'physics.c')
