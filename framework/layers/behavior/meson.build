lamina_sources += files(
  'action.c',
  'aiming.c',
  'bark.c',
  'compile.c',
  'form.c',
  'inspect.c',
  'layer.c',
  'moving.c',
  'neural.c',
  'plain.c',
  'racing.c',
  'requests.c',
  'retire.c',
  'update.c',
  'using.c',
)
lamina_sources += files(
  'steering/actions.c',
  'steering/compile.c',
  'steering/form.c',
  'steering/kinds.c',
  'steering/senses.c',
)
