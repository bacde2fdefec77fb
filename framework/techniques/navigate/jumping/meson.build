lamina_sources += files(
  'attempt.c',
  'draw.c',
  'jumps.c',
  'measure.c',
  'mend.c',
  'pilot.c',
  'pilot_route.c',
  'pilot_walk.c',
  'recipe.c',
  'search.c',
  'survey.c',
  'transfer.c',
)
