# `tests/run bench NAME` builds and runs bench-NAME.
executable('bench-stack', 'stack.c', dependencies: town_dep)

bench_decide_sources = files('decide.c', 'decide_soldier.c', 'decide_tree.c')
executable('bench-decide', bench_decide_sources, dependencies: lamina_dep)
