# fray.h stages a game with all three sides' minds. The other folders use it too, as "units/fray.h".
rts_fray_dep = dependency('', required: false)
if rts_scene_dep.found()
  rts_fray_needs = [rts_scene_dep, rts_ai_dep]
  rts_fray_dep = declare_dependency(
    link_with: static_library('rts-fray', 'fray.c', dependencies: [harness_dep, rts_fray_needs]),
    dependencies: rts_fray_needs,
  )
endif

programs += {
  'suite': ['rts', 'threads'],
  'threaded': 'threads',
  'source': files('units.c'),
  'more': files('fighting.c', 'going.c', 'muddles.c', 'working.c'),
  'needs': rts_fray_dep,
  'skip': rts_fray_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
}
