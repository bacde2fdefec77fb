foreach topic : [
  'sight', 'hearing', 'touch', 'memory', 'timing', 'gates', 'values', 'sharing', 'faults',
]
  programs += {'suite': 'perception', 'source': files(topic + '.c'), 'more': files('stage.c')}
endforeach
programs += {
  'suite': ['perception', 'threads'],
  'source': files('crowd.c'),
  'more': files('stage.c'),
  'skip': threads_dep.found() ? '' : 'this build has no threads',
}
