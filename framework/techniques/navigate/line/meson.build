lamina_sources += files(
  'band.c',
  'corners.c',
  'corridor.c',
  'descent.c',
  'plan.c',
  'profile.c',
  'raceline.c',
  'strand.c',
)
