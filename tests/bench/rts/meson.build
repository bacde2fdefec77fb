if bout_dep.found()
  benchmarks += {'rts': {'sources': files('rts.c'), 'needs': bout_dep}}
endif

if bout_dep.found()
  benchmarks += {'rts-frames': {'sources': files('frames.c'), 'needs': bout_dep}}
endif

if rts_scene_dep.found()
  benchmarks += {
    'rts-maps': {'sources': files('maps.c') + rts_fairness_source, 'needs': rts_scene_needs},
  }
endif

if bout_dep.found() and lamina_inspector_dep.found()
  benchmarks += {'trace': {'sources': files('trace.c'), 'needs': [bout_dep, lamina_inspector_dep]}}
endif
