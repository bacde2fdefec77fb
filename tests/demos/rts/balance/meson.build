programs += {
  'suite': 'rts',
  'source': files('balance.c'),
  'needs': rts_fray_dep,
  'skip': rts_fray_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
}
