lamina_sources += files(
  'cells.c',
  'faces.c',
  'fog.c',
  'fog_view.c',
  'grid.c',
  'grid_faces.c',
  'influence.c',
  'influence_draw.c',
  'influence_query.c',
  'influence_stamp.c',
  'influence_step.c',
  'plane.c',
  'spatial.c',
  'spatial_layout.c',
  'spatial_query.c',
  'sweep.c',
  'trail.c',
  'trail_query.c',
  'walls.c',
)

# No result changes, but gcc will not vectorise a clamp while comparisons may trap.
lamina_args += cc.get_supported_arguments('-fno-trapping-math')
