lamina_sources += files(
  'backward.c',
  'evolve.c',
  'examples.c',
  'examples_csv.c',
  'examples_fann.c',
  'kernel_avx2.c',
  'kernel_plain.c',
  'kernel_vector.c',
  'network.c',
  'run.c',
  'save.c',
  'train.c',
)
