lamina_sources += files(
  'bookings.c',
  'cells.c',
  'control.c',
  'faces.c',
  'gaps.c',
  'fog.c',
  'fog_view.c',
  'formula.c',
  'grid.c',
  'grid_faces.c',
  'heat.c',
  'influence.c',
  'influence_draw.c',
  'influence_move.c',
  'influence_query.c',
  'influence_stamp.c',
  'influence_stencil.c',
  'influence_step.c',
  'plane.c',
  'points.c',
  'spatial.c',
  'spatial_layout.c',
  'spatial_query.c',
  'spatial_view.c',
  'sweep.c',
  'trail.c',
  'trail_query.c',
  'walls.c',
)
subdir('analysis')

# No result changes, but gcc will not vectorise a clamp while comparisons may trap.
lamina_args += cc.get_supported_arguments('-fno-trapping-math')
