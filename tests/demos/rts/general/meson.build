programs += {
  'suite': 'rts',
  'source': files('general.c'),
  'needs': rts_fray_dep.found() and bout_dep.found() ? [rts_fray_dep, bout_dep] : [],
  'timeout': 600,
  'skip': bout_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
}
foreach name : ['town', 'tech_tree']
  programs += {
    'suite': 'rts',
    'source': files(name + '.c'),
    'needs': rts_fray_dep.found() ? [rts_fray_dep] : [],
    'timeout': 600,
    'skip': rts_fray_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
  }
endforeach
