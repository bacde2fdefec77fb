benchmarks += {
  'meshes': {
    'sources': files('meshes.c', '../paths/paths_maps.c'),
    'needs': lamina_bake_dep,
    'args': lamina_bake_dep.found() ? ['-DBENCH_HAS_BAKE'] : [],
  },
}
