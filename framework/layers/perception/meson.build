lamina_sources += files(
  'compile.c',
  'draw.c',
  'form.c',
  'layer.c',
  'mail.c',
  'memories.c',
  'publish.c',
  'scan.c',
  'state.c',
  'stimuli.c',
  'timing.c',
  'values.c',
)
