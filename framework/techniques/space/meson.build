lamina_sources += files('plane.c', 'spatial.c', 'spatial_layout.c', 'spatial_query.c', 'walls.c')
