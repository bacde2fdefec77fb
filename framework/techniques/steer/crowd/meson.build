crowd_sources = files(
  'abreast.c',
  'build.c',
  'cells.c',
  'crowd.c',
  'gatherings.c',
  'limits.c',
  'lists.c',
  'manners.c',
  'neighbours.c',
  'planning.c',
  'step.c',
  'walk.c',
  'weigh.c',
)
lamina_sources += crowd_sources
