programs += {
  'suite': 'rts',
  'source': files('fairness.c'),
  'more': files('charts.c', 'replay.c'),
  'needs': [bout_dep, rts_scene_dep],
  'skip': bout_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
}
