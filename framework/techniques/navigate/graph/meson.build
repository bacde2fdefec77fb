lamina_sources += files(
  'best_first.c',
  'breadth_first.c',
  'graph.c',
  'graph_search.c',
  'graph_search_transfer.c',
  'visits.c',
)
