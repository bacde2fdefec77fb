lamina_sources += files(
  'cast.c',
  'command.c',
  'deploy.c',
  'form.c',
  'inspect.c',
  'layer.c',
  'members.c',
  'play.c',
  'survey.c',
  'totals.c',
)
