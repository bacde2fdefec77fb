programs += {
  'suite': 'rts',
  'source': files('whole.c'),
  'needs': bout_dep.found() ? [bout_dep, puck_dep] : [],
  'skip': bout_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
}
