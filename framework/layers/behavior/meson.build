lamina_sources += files(
  'action.c',
  'aiming.c',
  'compile.c',
  'form.c',
  'inspect.c',
  'layer.c',
  'moving.c',
  'plain.c',
  'requests.c',
  'retire.c',
  'update.c',
)
