if bout_dep.found()
  benchmarks += {'rts': {'sources': files('rts.c'), 'needs': bout_dep}}
endif
