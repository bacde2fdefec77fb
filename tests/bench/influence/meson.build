# The plain loop is compiled apart, as the library is but for its vectors.
bench_scalar = static_library(
  'bench-scalar',
  'scalar.c',
  c_args: cc.get_supported_arguments(
    '-fno-tree-vectorize',
    '-fno-tree-slp-vectorize',
    '-fno-trapping-math',
  ),
)
benchmarks += {
  'influence': {
    'sources': files('influence.c'),
    'needs': declare_dependency(link_with: bench_scalar),
  },
}
