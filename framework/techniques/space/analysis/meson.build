lamina_sources += files(
  'analysis.c',
  'analyst.c',
  'clearance.c',
  'cuts.c',
  'distances.c',
  'draw.c',
  'hiding.c',
  'regions.c',
  'saddles.c',
  'sight.c',
  'walk.c',
  'walling.c',
)
