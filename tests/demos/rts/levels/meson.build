rts_fairness_source = files('measure.c')
programs += {
  'suite': 'rts',
  'source': files('levels.c'),
  'more': rts_fairness_source,
  'needs': rts_scene_dep,
  'skip': rts_scene_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
}
