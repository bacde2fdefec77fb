lamina_sources += files(
  'crossover.c',
  'definition.c',
  'genes.c',
  'mutation.c',
  'results.c',
  'search.c',
  'selection.c',
  'store.c',
)
