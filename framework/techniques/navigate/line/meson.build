lamina_sources += files(
  'band.c',
  'corners.c',
  'corridor.c',
  'descent.c',
  'detour.c',
  'plan.c',
  'profile.c',
  'raceline.c',
  'strand.c',
)
