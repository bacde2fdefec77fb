lamina_sources += files(
  'assign.c',
  'cast.c',
  'command.c',
  'form.c',
  'inspect.c',
  'layer.c',
  'members.c',
  'play.c',
  'survey.c',
  'totals.c',
)
