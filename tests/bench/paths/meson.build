# Without the peer, the benchmark times Lamina alone.
libtcod_dep = dependency('libtcod', required: false, include_type: 'system')
benchmarks += {
  'paths': {
    'sources': files('paths.c', 'paths_maps.c', 'paths_libtcod.c'),
    'needs': libtcod_dep,
    'args': libtcod_dep.found() ? ['-DBENCH_HAS_LIBTCOD'] : [],
  },
}
