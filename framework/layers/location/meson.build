lamina_sources += files(
  'compile.c',
  'draw.c',
  'feeds.c',
  'location.c',
  'maps.c',
  'questions.c',
)
