lamina_sources += files(
  'errands.c',
  'layer.c',
  'request.c',
  'steer.c',
)
