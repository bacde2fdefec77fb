foreach name : ['interface', 'picture']
  programs += {
    'suite': 'rts',
    'source': files(name + '.c'),
    'needs': bout_dep.found() ? [bout_dep, rts_scene_dep] : [],
    'timeout': 300,
    'skip': bout_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
  }
endforeach
