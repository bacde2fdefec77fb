harness_dep = declare_dependency(
  link_with: static_library('harness', 'harness.c', 'heap.c', dependencies: [cunit_dep, lamina_dep]),
  include_directories: include_directories('..'),
  dependencies: [cunit_dep, lamina_dep],
)
skipper = executable('skip', 'skip.c', dependencies: harness_dep)
