lamina_sources += files(
  'compile.c',
  'drill.c',
  'inspect.c',
  'lead.c',
  'member.c',
  'squad.c',
  'tasks.c',
)
