lamina_sources += files(
  'boxes.c',
  'finder.c',
  'leeway.c',
  'links.c',
  'mesh.c',
  'patches.c',
  'places.c',
  'search.c',
  'store.c',
  'tiling.c',
  'walls.c',
)
