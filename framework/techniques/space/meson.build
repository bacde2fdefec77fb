lamina_sources += files(
  'cells.c',
  'grid.c',
  'influence.c',
  'influence_draw.c',
  'influence_query.c',
  'influence_stamp.c',
  'influence_step.c',
  'plane.c',
  'spatial.c',
  'spatial_layout.c',
  'spatial_query.c',
  'walls.c',
)
