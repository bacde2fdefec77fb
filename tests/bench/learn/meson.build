# Without the peer, the benchmark measures Lamina alone.
fann_dep = cc.find_library('floatfann', has_headers: 'floatfann.h', required: false)
benchmarks += {
  'learn': {
    'sources': files('learn.c', fann_dep.found() ? 'learn_fann.c' : 'learn_alone.c'),
    'needs': fann_dep,
    'args': ['-D_POSIX_C_SOURCE=200809L'],
  },
}
