crowd_sources = files(
  'build.c',
  'cells.c',
  'crowd.c',
  'gatherings.c',
  'limits.c',
  'manners.c',
  'neighbours.c',
  'planning.c',
  'step.c',
  'weigh.c',
)
lamina_sources += crowd_sources
