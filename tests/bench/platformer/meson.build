if outing_dep.found()
  benchmarks += {'platformer': {'sources': files('platformer.c'), 'needs': outing_dep}}
  benchmarks += {'cunning': {'sources': files('cunning.c'), 'needs': outing_dep}}
  benchmarks += {'jumps': {'sources': files('jumps.c'), 'needs': outing_dep}}
endif
