connect4_dep = declare_dependency(
  link_with: static_library(
    'connect4',
    files('lines.c', 'options.c', 'play.c', 'rules.c', 'solve.c'),
    dependencies: lamina_dep,
  ),
  include_directories: '.',
  dependencies: lamina_dep,
)
connect4 = executable('connect4', 'main.c', dependencies: connect4_dep)
