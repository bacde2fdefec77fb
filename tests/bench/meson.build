# `tests/run bench NAME` builds and runs bench-NAME.
executable('bench-stack', 'stack.c', dependencies: town_dep)
