lamina_sources += files(
  'flow.c',
  'flow_read.c',
  'flow_search.c',
  'flow_set.c',
  'flow_transfer.c',
  'flow_watch.c',
  'groping.c',
  'potential.c',
)
