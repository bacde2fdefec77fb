inspector_sources += files(
  'deciders.c',
  'entries.c',
  'facts.c',
  'group.c',
  'heat.c',
  'signals.c',
  'stack.c',
  'values.c',
)
