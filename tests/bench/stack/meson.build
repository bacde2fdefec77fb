if not town_dep.found()
  subdir_done()
endif
bench_stack = {'sources': files('stack.c', 'trial.c'), 'needs': [town_dep], 'args': []}
if detour_is_here
  bench_stack += {
    'sources': bench_stack['sources'] + files('detour.cpp'),
    'needs': bench_stack['needs'] + detour_needs,
    'args': bench_stack['args'] + ['-DBENCH_HAS_DETOUR'],
  }
endif
benchmarks += {'stack': bench_stack}
