foreach name, suites : {
  'skills': 'pilot',
  'brains': 'pilot',
  'seat': 'pilot',
  'saucers': 'pilot',
  'matches': 'pilot',
  'threads': ['pilot', 'threads'],
}
  skip = name == 'threads' and not threads_dep.found() ? 'this build has no threads' : ''
  programs += {
    'suite': suites,
    'source': files(name + '.c'),
    'more': files('flight.c', '../asteroids/scene.c'),
    'needs': [asteroids_ai_dep, asteroids_scratch_dep],
    'skip': asteroids_ai_dep.found() ? skip : 'asteroids is disabled: ' + disabled['asteroids'],
  }
endforeach
