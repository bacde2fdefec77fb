# Without the peer, the benchmark times Lamina alone.
zeromq_dep = dependency('libzmq', required: false)
benchmarks += {
  'bus': {
    'sources': files('bus.c', 'ours.c') + (zeromq_dep.found() ? files('zeromq.c') : []),
    'needs': zeromq_dep,
    'args': zeromq_dep.found() ? ['-DBENCH_HAS_ZEROMQ'] : [],
  },
}
