bout_dep = dependency('', required: false)
if rts_match_dep.found()
  bout_dep = declare_dependency(
    link_with: static_library('rts-bout', 'bout.c', dependencies: rts_match_dep),
    include_directories: '.',
    dependencies: rts_match_dep,
  )
endif

foreach name : ['dossier', 'partners']
  programs += {
    'suite': 'rts',
    'source': files(name + '.c'),
    'needs': bout_dep.found() ? [bout_dep, puck_dep] : [],
    'args': files('yard.tmx'),
    'timeout': 300,
    'skip': bout_dep.found() ? '' : 'rts is disabled: ' + disabled['rts'],
  }
endforeach
