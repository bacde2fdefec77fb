lamina_sources += files(
  'compile.c',
  'draw.c',
  'feeds.c',
  'form.c',
  'location.c',
  'maps.c',
  'questions.c',
)
