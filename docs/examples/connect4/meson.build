connect4_dep = declare_dependency(
  sources: files('lines.c', 'options.c', 'play.c', 'rules.c', 'solve.c'),
  include_directories: '.',
  dependencies: lamina_dep,
)
connect4 = executable('connect4', 'main.c', dependencies: connect4_dep)
