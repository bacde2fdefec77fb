lamina_sources += files(
  'cast.c',
  'command.c',
  'form.c',
  'inspect.c',
  'layer.c',
  'members.c',
  'play.c',
  'survey.c',
)
