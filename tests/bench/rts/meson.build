if bout_dep.found()
  benchmarks += {'rts': {'sources': files('rts.c'), 'needs': bout_dep}}
endif

if bout_dep.found()
  benchmarks += {'rts-frames': {'sources': files('frames.c'), 'needs': bout_dep}}
endif
